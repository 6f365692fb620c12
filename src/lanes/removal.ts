// A lane holds whatever a worker or a tool left: even folders that nobody may open or change.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { capture } from '../exec/capture.ts';

/** Gives the owner back the right to read everything in a folder, and to change every folder in it. */
export async function unlock(folder: string): Promise<void> {
  // A folder must be opened before `find` goes into it, so each gets a `chmod` of its own.
  const folders = ['-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', 'u+rwx', '{}', ';'];
  const files = ['-type', 'f', '!', '-perm', '-400', '-exec', 'chmod', 'u+r', '{}', '+'];
  if (existsSync(folder)) await capture('find', [folder, ...folders, '-o', ...files], { cwd: '/' });
}

/** Tries once more, with the folder unlocked, what fails at first. */
export const unlocking = <Result>(folder: string, act: () => Promise<Result>): Promise<Result> =>
  act().catch(() => unlock(folder).then(act));

export const remove = (path: string | Buffer): Promise<void> =>
  rm(path, { recursive: true, force: true, maxRetries: 2 });

export const removeFolder = (folder: string): Promise<void> => unlocking(folder, () => remove(folder));
