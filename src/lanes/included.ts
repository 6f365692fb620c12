// The Human's ignored files that `.worktreeinclude` names.
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { linkStats } from '../base/files/paths.ts';
import type { Project } from '../base/project.ts';
import { staysPut } from './disarm.ts';
import { askGit, fields, git } from './git/git.ts';
import type { Lane } from './lane.ts';

export const INCLUDE_FILE = '.worktreeinclude';

export const hasIncludeFile = ({ root, dir }: Pick<Project, 'root' | 'dir'>): boolean =>
  [root, dir].some((folder) => existsSync(join(folder, INCLUDE_FILE)));

/** Copies in those that the lane does not have as they are, and names them. */
export async function copyIncluded(lane: Lane): Promise<string[]> {
  const { root } = lane.project;
  const [included, earlier] = [await filesToInclude(lane), lane.notes.included ?? []];
  if (included.join() !== earlier.join()) {
    const wanted = new Set([...included, ...(await trackedIn(lane))]);
    for (const path of earlier)
      if (!wanted.has(path) && staysPut(join(lane.dir, path)))
        rmSync(join(lane.dir, path), { recursive: true, force: true });
    lane.note({ included });
  }
  const stale = included.filter((path) => !sameFile(join(root, path), join(lane.dir, path)));
  for (const path of stale) {
    const copy = join(lane.dir, path);
    rmSync(copy, { recursive: true, force: true });
    cpSync(join(root, path), copy, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  }
  return stale;
}

async function filesToInclude(lane: Lane): Promise<string[]> {
  const { root } = lane.project;
  if (!hasIncludeFile(lane.project)) return [];
  const named = ['ls-files', '-z', '--others', '--ignored', `--exclude-per-directory=${INCLUDE_FILE}`];
  // check-ignore takes no literal pathspecs, and exits 1 when nothing is ignored.
  const ignored = await askGit(root, ['check-ignore', '-z', '--stdin'], {
    input: await git(root, named),
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  const tracked = new Set(await trackedIn(lane));
  const isThere = (path: string) => linkStats(join(root, path));
  return fields(ignored ?? '').filter((path) => !tracked.has(path) && isThere(path) && staysPut(join(lane.dir, path)));
}

const trackedIn = async (lane: Lane): Promise<string[]> => fields(await lane.git(['ls-files', '-z']));

/** Not by size, since a copy is changed where it names the checkout. */
function sameFile(original: string, copy: string): boolean {
  const [a, b] = [original, copy].map((path) => linkStats(path));
  return a !== undefined && b !== undefined && Math.abs(a.mtimeMs - b.mtimeMs) < 2;
}
