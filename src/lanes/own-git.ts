// A lane's own git directory. It borrows the checkout's objects, and has copies of all else. Whatever a worker does to
// refs, the stash, hooks or settings therefore stays in the lane, and goes at the next reset.
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { linkStats } from '../base/files/paths.ts';
import { checkoutGitDir } from './checkout/checkout.ts';
import { isPlainFolder } from './disarm.ts';
import { BYTES } from './git/byte-names.ts';
import { askGit, configEntries, git, lines } from './git/git.ts';
import { resolveCommit } from './git/repository.ts';
import type { Lane } from './lane.ts';
import { ownSettings } from './own-settings.ts';
import { remove } from './removal.ts';

type LaneFolder = Pick<Lane, 'project' | 'dir'>;

const COPIED_REFS = ['refs/heads', 'refs/tags', 'refs/remotes', 'refs/notes'];
const COPIED_FILES = ['shallow', 'info/exclude', 'info/attributes'];
// git-crypt and transcrypt keep their keys and scripts here.
const FILTER_FOLDERS = ['git-crypt', 'crypt'];
const SUBMODULES = 'modules';

export const ownGitDir = ({ dir }: Pick<LaneFolder, 'dir'>): string => join(dir, '.git');

/** For `GIT_CONFIG_GLOBAL`. */
export const ownGlobalSettings = (lane: LaneFolder): string => join(ownGitDir(lane), 'global-config');

/** Makes it anew, with a detached HEAD on `base` and no index. */
export async function renewOwnGit(lane: LaneFolder, base: string): Promise<void> {
  const { root, commonDir } = lane.project;
  const own = ownGitDir(lane);
  const [refs, settings, gitDir] = await Promise.all([
    git(root, ['for-each-ref', '--format=%(objectname) %(refname)', ...COPIED_REFS], { ...BYTES, exact: true }),
    configEntries(root, ['--includes', '--list']),
    checkoutGitDir(lane.project),
    empty(own),
  ]);
  for (const folder of ['objects/info', 'refs/heads', 'info', 'hooks'])
    mkdirSync(join(own, folder), { recursive: true });
  const { local, global } = ownSettings(settings, root, base.length === 64);
  writeFileSync(join(own, 'config'), local, { mode: 0o600 });
  writeFileSync(ownGlobalSettings(lane), global, { mode: 0o600 });
  writeFileSync(join(own, 'objects/info/alternates'), `${join(commonDir, 'objects')}\n`);
  writeFileSync(join(own, 'packed-refs'), refs, 'latin1');
  writeFileSync(join(own, 'HEAD'), `${base}\n`);
  for (const name of COPIED_FILES) copyIfThere(join(commonDir, name), join(own, name));
  for (const name of FILTER_FOLDERS)
    for (const from of new Set([commonDir, gitDir])) copyIfThere(join(from, name), join(own, name));
}

/** Gives the checkout the objects that were made in the lane and that these commits or trees need. */
export async function bringBack(lane: LaneFolder, base: string, tips: string[]): Promise<void> {
  const { root, commonDir } = lane.project;
  const input = `${[...tips, `^${base}`].join('\n')}\n`;
  const query = ['pack-objects', '--quiet', '--revs', '--local', '--stdout'];
  const pack = await git(lane.dir, query, { input, encoding: 'latin1', exact: true, env: inOwn(lane) });
  await git(root, ['unpack-objects', '-q'], { input: Buffer.from(pack, 'latin1') });
  const largeFiles = join(ownGitDir(lane), 'lfs/objects');
  // LFS links those that it borrows.
  const filter = (from: string, to: string) => !lstatSync(from).isSymbolicLink() && !linkStats(to)?.isFile();
  if (isPlainFolder(largeFiles)) cpSync(largeFiles, join(commonDir, 'lfs/objects'), { recursive: true, filter });
}

/** A worker's stash entries, and its branches that the lane's files do not hold. */
export async function commitsOnlyIn(lane: LaneFolder): Promise<string[]> {
  const own = ownGitDir(lane);
  const heads = join(own, 'refs/heads');
  // A stash always has a log, and `git gc` may have packed the refs.
  if (!existsSync(join(own, 'logs/refs')) && !(existsSync(heads) && readdirSync(heads).length > 0)) return [];
  const queries = [
    ['rev-list', '--walk-reflogs', 'refs/stash'],
    ['for-each-ref', '--no-merged=HEAD', '--format=%(objectname)', 'refs/heads'],
  ];
  const found = await Promise.all(queries.map((query) => askGit(lane.dir, query, { env: inOwn(lane) })));
  const commits: string[] = [];
  for (const commit of new Set(lines(found.join('\n'))))
    if (!(await resolveCommit(lane.project, commit))) commits.push(commit);
  return commits;
}

/** Named, so that git never looks upwards if a worker has deleted it. */
export const inOwn = (lane: LaneFolder) => ({ GIT_DIR: ownGitDir(lane) });

async function empty(own: string): Promise<void> {
  // A link is never followed.
  if (!linkStats(own)?.isDirectory()) return rmSync(own, { force: true });
  await Promise.all(
    readdirSync(own).map((name) => (name === SUBMODULES && isPlainFolder(join(own, name))) || remove(join(own, name))),
  );
}

function copyIfThere(from: string, to: string): void {
  if (existsSync(from)) cpSync(from, to, { recursive: true, dereference: true });
}
