// Main's git runs outside the sandbox, and git's settings can name commands. So before it looks into a git directory that
// code in the lane could write, that directory gets settings of Main's own.
import { existsSync, lstatSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { linkStats } from '../base/files/paths.ts';
import type { Lane } from './lane.ts';
import { formatSettings } from './own-settings.ts';

/** From the top of the lane. One that is not checked out has no git directory. */
export interface Submodule {
  path: string;
  gitDir?: string;
  settings?: string;
}

export function disarm(lane: Lane): void {
  const { base, submodules = [] } = lane.notes;
  if (!lane.isWhole) return;
  const own = join(lane.dir, '.git');
  if (isPlainFolder(own)) putSettings(own, formatSettings(base?.length === 64));
  else replace(own, undefined);
  for (const { path, gitDir, settings = '' } of submodules) {
    if (!isPlainFolder(join(lane.dir, path))) continue;
    const its = gitDir && join(lane.dir, gitDir);
    const isSound = its && isPlainFolder(its);
    replace(join(lane.dir, path, '.git'), isSound ? `gitdir: ${its}\n` : undefined);
    if (isSound) putSettings(its, settings);
  }
}

/** Whether it is a folder, with no link on the way to it. */
export const isPlainFolder = (path: string): boolean =>
  existsSync(path) && realpathSync(path) === path && lstatSync(path).isDirectory();

/** Whether writing to a path would stay in the folder that it names. */
export function staysPut(path: string): boolean {
  const folder = dirname(path);
  return linkStats(folder) ? isPlainFolder(folder) : staysPut(folder);
}

function putSettings(gitDir: string, text: string): void {
  replace(join(gitDir, 'config'), text);
  for (const name of ['commondir', 'config.worktree']) replace(join(gitDir, name), undefined);
}

function replace(path: string, text: string | undefined): void {
  rmSync(path, { recursive: true, force: true });
  if (text !== undefined) writeFileSync(path, text, { flag: 'wx', mode: 0o600 });
}
