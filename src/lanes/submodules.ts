import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../base/project.ts';
import { configEntries, git, lines, tryGit, withSettings } from './git.ts';
import type { Lane } from './lane.ts';
import type { Change } from './trees.ts';

const STASH = `if [ -n "$(git status --porcelain --ignore-submodules)" ]; then
git -c user.name=Pitwall -c user.email=pitwall@localhost stash push --quiet --include-untracked && pwd
fi`;

/**
 * Puts each submodule on the commit that the lane's index names.
 * Work inside one cannot land, so it is stashed there. Gives the folders in which that was done.
 */
export async function syncSubmodules(lane: Lane): Promise<string[]> {
  if (!existsSync(join(lane.dir, '.gitmodules'))) return [];
  const stashed = await git(lane.dir, ['submodule', '--quiet', 'foreach', '--recursive', STASH], {
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  await syncFrom(lane.project.root, lane.dir);
  return lines(stashed);
}

/** The submodules that these changes point at a commit which the Human's copy lacks, as one made in a lane is. */
export async function danglingSubmodules({ dir }: Project, changes: Change[]): Promise<string[]> {
  const dangling: string[] = [];
  for (const { path, entry } of changes) {
    const [mode, commit = ''] = entry.split(/\s/);
    if (mode !== '160000') continue;
    const known = await tryGit(dir, ['--git-dir', join(path, '.git'), 'cat-file', '-e', commit]);
    if (!known.ok) dangling.push(path);
  }
  return dangling;
}

/** Only those that the Human has checked out, and from their copies: that needs no network and has unpushed commits. */
async function syncFrom(checkout: string, copy: string): Promise<void> {
  if (!existsSync(join(copy, '.gitmodules'))) return;
  const query = ['--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  for (const { key, value: path } of await configEntries(copy, query)) {
    const source = join(checkout, path);
    // An entry can outlast its submodule.
    if (!existsSync(join(source, '.git')) || !existsSync(join(copy, path))) continue;
    const name = key.slice(0, -'.path'.length);
    const local = withSettings([`${name}.url=${source}`, `${name}.active=true`, 'protocol.file.allow=always']);
    await git(copy, [...local, 'submodule', '--quiet', 'update', '--checkout', '--force', '--', path]);
    await syncFrom(source, join(copy, path));
  }
}
