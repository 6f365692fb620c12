// The yes has two halves: a random mark in the git directory, and a record among the user's own settings. The record's
// name is made from the mark and from what the file system says of it, which no clone or archive can reproduce.
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { digestOf } from '../base/data.ts';
import { messageOf, UsageError } from '../base/errors.ts';
import { namesIn, readIfThere } from '../base/files/files.ts';
import { type Project, userConfigPath } from '../base/project.ts';

type Copy = Pick<Project, 'root' | 'prefix' | 'commonDir'>;

export const trustFolder = (settings = userConfigPath()): string => join(dirname(settings), 'trusted');

export const isOnRecord = (copy: Copy): boolean =>
  recordNames(copy).some((name) => existsSync(join(trustFolder(), name)));

export function recordTrust(copy: Copy, folder = trustFolder()): void {
  try {
    mkdirSync(dirname(markPath(copy)), { recursive: true });
    if (!existsSync(markPath(copy))) writeFileSync(markPath(copy), randomUUID(), { flag: 'wx', flush: true });
    mkdirSync(folder, { recursive: true });
    const names = recordNames(copy);
    if (names.length === 0) throw new Error(`${markPath(copy)} is not a file. Remove it.`);
    // The path is only for whoever wants to take the yes back.
    for (const name of names) writeFileSync(join(folder, name), `${join(copy.root, copy.prefix)}\n`, { flush: true });
  } catch (error) {
    const fix = `Make ${folder} and ${copy.commonDir} writable, then try again.`;
    throw new UsageError(`Pitwall cannot record that you trust this project. ${fix}\n${messageOf(error)}`);
  }
}

/** Any folder can name another's git directory as its own. The git directory has to name it too. */
export function isKnownToGit({ root, commonDir }: Copy): boolean {
  const [own, worktrees] = [join(root, '.git'), join(commonDir, 'worktrees')];
  const placeOf = (folder: string) => resolve(folder, readIfThere(join(folder, 'gitdir'))?.trim() ?? '');
  return own === commonDir || namesIn(worktrees).some((name) => placeOf(join(worktrees, name)) === own);
}

const markPath = ({ commonDir }: Copy): string => join(commonDir, 'pitwall', 'copy');

/** One for this checkout, and one that the repository's worktrees share. Device numbers change at a reboot. */
function recordNames(copy: Copy): string[] {
  const mark = existsSync(markPath(copy)) ? lstatSync(markPath(copy), { bigint: true }) : undefined;
  if (!mark?.isFile()) return [];
  const inodeOf = (folder: string) => lstatSync(folder, { bigint: true }).ino;
  const identity = [readIfThere(markPath(copy)), mark.ino, mark.birthtimeNs, inodeOf(copy.commonDir), copy.prefix];
  const checkouts = [inodeOf(copy.root), ...(isKnownToGit(copy) ? ['any'] : [])];
  return checkouts.map((checkout) => digestOf([...identity, checkout].map(String)));
}
