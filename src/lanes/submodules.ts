import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { askGit, fields, git } from './git.ts';
import type { Lane } from './lane.ts';

/** Puts each submodule on the commit that the lane's index names. Work inside one cannot land, so it is stashed there. */
export async function syncSubmodules(lane: Lane): Promise<void> {
  if (!existsSync(join(lane.dir, '.gitmodules'))) return;
  const stash = 'git -c user.name=Pitwall -c user.email=pitwall@localhost stash push --quiet --include-untracked';
  await git(lane.dir, ['submodule', '--quiet', 'foreach', '--recursive', stash], {
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  await syncFrom(lane.project.root, lane.dir);
}

/** Only those that the Human has checked out, and from their copies: that needs no network and has unpushed commits. */
async function syncFrom(checkout: string, copy: string): Promise<void> {
  const query = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  for (const entry of fields((await askGit(copy, query)) ?? '')) {
    const [key = '', path = ''] = entry.split('\n');
    const source = join(checkout, path);
    if (!existsSync(join(source, '.git'))) continue;
    const name = key.slice(0, -'.path'.length);
    const local = [`${name}.url=${source}`, `${name}.active=true`, 'protocol.file.allow=always'].flatMap((each) => [
      '-c',
      each,
    ]);
    await git(copy, [...local, 'submodule', '--quiet', 'update', '--checkout', '--force', '--', path]);
    await syncFrom(source, join(copy, path));
  }
}
