// The commit point of a landing, and the only code that changes the Human's checkout.
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Project } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { checkoutGitDir, operationUnderWay, uncommittedPaths, worktreeOn } from './checkout.ts';
import { askGit, fields, git, tryGit } from './git.ts';
import { checkedOutBranch, fromRoot } from './repository.ts';
import { type Change, changesBetween } from './trees.ts';

export interface Move {
  branch: string;
  base: string;
  commit: string;
  /** The checkout's index entries for the memory files that the commit carries, as `indexEntries` gave them. */
  index: string[];
  /** The settings name this branch, so it may move while another is checked out. */
  aside: boolean;
}

const LOCK_WAITS_MS = [100, 300, 600, 1000];
// A lock made this long after the landing was recorded belongs to one of the Human's own commands.
const OWN_LOCK_WINDOW_MS = 2 * 60_000;

/** Lines for `git update-index --index-info` that put these paths back as they are now. */
export async function indexEntries(project: Project, paths: string[], anyHash: string): Promise<string[]> {
  if (paths.length === 0) return [];
  const present = fields(await git(project.root, ['ls-files', '-z', '--stage', '--', ...paths]));
  return paths.map(
    (path) => present.find((entry) => pathOf(entry) === path) ?? `0 ${'0'.repeat(anyHash.length)}\t${path}`,
  );
}

/** Gives what stood in the way, if the branch did not move. The checkout is then as it was. */
export async function moveBranch(
  project: Project,
  move: Move,
  { resumed }: { resumed: boolean },
): Promise<string | undefined> {
  const { branch, base, commit } = move;
  const operation = await operationUnderWay(project);
  const current = await checkedOutBranch(project);
  if (operation && !(move.aside && current && current !== branch))
    return `A ${operation} is under way in your checkout. Finish or abort it.`;
  if (current === branch) return fastForward(project, move, resumed);
  if (!move.aside)
    return `The step began on ${branch}, but ${current ?? 'no branch'} is checked out now. Switch back to ${branch}.`;
  const elsewhere = await worktreeOn(project, branch);
  if (elsewhere) return `${branch} is checked out in ${elsewhere}. Switch that worktree to another branch.`;
  const moved = await tryGit(project.root, ['update-ref', '-m', 'pitwall: land', `refs/heads/${branch}`, commit, base]);
  return moved.ok ? undefined : moved.stderr;
}

async function fastForward(project: Project, move: Move, resumed: boolean): Promise<string | undefined> {
  const [changes, dirty] = await Promise.all([
    changesBetween(project, move.base, move.commit),
    uncommittedPaths(project),
  ]);
  const memoryPaths = move.index.map(pathOf);
  const [dirtyPaths, rootPath] = [new Set(dirty), (change: Change) => fromRoot(project, change.path)];
  const memory = changes.filter((change) => memoryPaths.includes(rootPath(change)));
  const touched = changes.filter((change) => !memory.includes(change) && dirtyPaths.has(rootPath(change)));
  const written = resumed ? await alreadyWritten(project, touched) : [];
  const inTheWay = touched.filter((change) => !written.includes(change)).map(({ path }) => path);
  if (inTheWay.length > 0)
    return `Your uncommitted changes to ${listOf(inTheWay)} are in the way. Commit, stash or move them.`;

  await waitForIndex(project);
  // With these entries staged, the merge leaves the files themselves alone, whatever the Human has typed in them.
  const staged = await stage(
    project,
    Buffer.from([...memory, ...written].map(({ entry }) => `${entry}\0`).join(''), 'latin1'),
  );
  if (!staged.ok) return staged.stderr;
  const merge = [
    'merge',
    '--quiet',
    '--ff-only',
    '--no-autostash',
    '--no-overwrite-ignore',
    '--no-verify-signatures',
    move.commit,
  ];
  const plain = [`branch.${move.branch}.mergeOptions=`, 'maintenance.auto=false', 'gc.auto=0'].flatMap((each) => [
    '-c',
    each,
  ]);
  const merged = await tryGit(project.root, [...plain, ...merge], { env: { GIT_REFLOG_ACTION: 'pitwall: land' } });
  if (merged.ok) return undefined;
  await unstageMemory(project, move);
  return merged.stderr;
}

/** Puts back those index entries that still hold what the landing staged. */
export async function unstageMemory(
  project: Project,
  { commit, index }: Pick<Move, 'commit' | 'index'>,
): Promise<void> {
  const blobAt = (revision: string, entry: string) =>
    askGit(project.root, ['rev-parse', '--verify', '--quiet', `${revision}:${pathOf(entry)}`]);
  for (const entry of index) {
    const [staged, ours, committed] = await Promise.all([
      blobAt(':0', entry),
      blobAt(commit, entry),
      blobAt('HEAD', entry),
    ]);
    if (staged === ours && staged !== committed) await stage(project, `${entry}\0`);
  }
}

/** Only for a landing that an earlier engine recorded: its git commands may have died with it. */
export async function clearLandingLocks(project: Project, branch: string, recordedAt: number): Promise<void> {
  const gitDir = await checkoutGitDir(project);
  const locks = ['index', 'HEAD', 'ORIG_HEAD'].map((name) => join(gitDir, `${name}.lock`));
  for (const lock of [...locks, join(project.commonDir, 'refs', 'heads', `${branch}.lock`)]) {
    const madeAt = lstatSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (madeAt !== undefined && madeAt < recordedAt + OWN_LOCK_WINDOW_MS) rmSync(lock, { force: true });
  }
}

/** An interrupted landing may have written some of its files. Those are Pitwall's own. */
async function alreadyWritten(project: Project, changes: Change[]): Promise<Change[]> {
  const written: Change[] = [];
  for (const change of changes) {
    const path = fromRoot(project, change.path);
    const there = lstatSync(join(project.root, path), { throwIfNoEntry: false });
    const blob = there && (await askGit(project.root, ['hash-object', '--', path]));
    if (there ? change.entry.includes(` ${blob}\t`) : change.status === 'deleted') written.push(change);
  }
  return written;
}

/** Editors and shell prompts take the index's lock for a moment, all the time. */
async function waitForIndex(project: Project): Promise<void> {
  const lock = join(await checkoutGitDir(project), 'index.lock');
  for (const wait of LOCK_WAITS_MS) if (existsSync(lock)) await setTimeout(wait);
}

const stage = (project: Project, input: string | Buffer) =>
  tryGit(project.root, ['update-index', '-z', '--index-info'], { input });

const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
