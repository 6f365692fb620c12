import { chmodSync, mkdtempSync, readdirSync, rmdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { launch } from '../../exec/launch.ts';

/** Only this user can open it, and nothing can have been put there before. */
export const makeSharedFolder = (name: string): string => mkdtempSync(`${name}-`);

export async function removeSharedFolder(folder: string): Promise<void> {
  try {
    chmodSync(folder, 0o700);
    for (const name of readdirSync(folder)) unlinkSync(join(folder, name));
    rmdirSync(folder);
  } catch {
    // The command made a folder there. Node's `rm` walks by path, and would follow a link swapped in meanwhile.
    await launch({ argv: ['/bin/rm', '-rf', folder] }, { stdio: 'ignore' });
  }
}
