// The commit point of a landing. Only this and `take-back.ts` change the Human's checkout.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Project } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { checkoutGitDir, operationUnderWay, uncommittedPaths, worktreeOn } from './checkout.ts';
import { tryGit, withSettings } from './git.ts';
import { pathOf } from './index-entries.ts';
import { checkedOutBranch, fromRoot } from './repository.ts';
import { noteMove, statOf, takeBackMove } from './take-back.ts';
import { type Change, changesBetween, indexInfoOf } from './trees.ts';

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

/** Gives what stood in the way, if the branch did not move. The checkout is then as it was. */
export async function moveBranch(project: Project, move: Move): Promise<string | undefined> {
  const { branch, base, commit } = move;
  const operation = await operationUnderWay(project);
  const current = await checkedOutBranch(project);
  if (operation && !(move.aside && current && current !== branch))
    return `A ${operation} is under way in your checkout. Finish or abort it.`;
  if (current === branch) return fastForward(project, move);
  if (!move.aside)
    return `The step began on ${branch}, but ${current ?? 'no branch'} is checked out now. Switch back to ${branch}.`;
  const elsewhere = await worktreeOn(project, branch);
  if (elsewhere) return `${branch} is checked out in ${elsewhere}. Switch that worktree to another branch.`;
  const finish = await noteMove(project, { branch, commit, paths: [], index: [] });
  const moved = await tryGit(project.root, ['update-ref', '-m', 'pitwall: land', `refs/heads/${branch}`, commit, base]);
  finish();
  return moved.ok ? undefined : moved.stderr;
}

async function fastForward(project: Project, move: Move): Promise<string | undefined> {
  const { branch, base, commit, index } = move;
  const [changes, dirty] = await Promise.all([changesBetween(project, base, commit), uncommittedPaths(project)]);
  const memoryPaths = index.map(pathOf);
  const [dirtyPaths, rootPath] = [new Set(dirty), (change: Change) => fromRoot(project, change.path)];
  const memory = changes.filter((change) => memoryPaths.includes(rootPath(change)));
  const code = changes.filter((change) => !memory.includes(change));
  const inTheWay = code.filter((change) => dirtyPaths.has(rootPath(change))).map(({ path }) => path);
  if (inTheWay.length > 0)
    return `Your uncommitted changes to ${listOf(inTheWay)} are in the way. Commit, stash or move them.`;

  await waitForIndex(project);
  // An ignored file where one is to be added is the Human's, and a sparse checkout leaves files out.
  const isAsInBase = (change: Change) => {
    const stat = statOf(project, rootPath(change));
    return change.status === 'added' ? !stat || stat.isDirectory() : stat !== undefined;
  };
  const finish = await noteMove(project, { branch, commit, index, paths: code.filter(isAsInBase).map(rootPath) });
  // With these entries staged, the merge leaves the files themselves alone, whatever the Human has typed in them.
  const input = indexInfoOf(memory);
  const staged = await tryGit(project.root, ['update-index', '-z', '--index-info'], { input });
  const merged = staged.ok ? await merge(project, move) : staged;
  if (merged.ok) return void finish();
  await takeBackMove(project);
  return merged.stderr || 'Git was ended before it had finished.';
}

function merge({ root }: Project, { branch, commit }: Move) {
  const plain = withSettings([`branch.${branch}.mergeOptions=`, 'maintenance.auto=false', 'gc.auto=0']);
  const careful = ['--ff-only', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
  return tryGit(root, [...plain, 'merge', '--quiet', ...careful, commit], {
    env: { GIT_REFLOG_ACTION: 'pitwall: land' },
  });
}

/** Editors and shell prompts take the index's lock for a moment, all the time. */
async function waitForIndex(project: Project): Promise<void> {
  const lock = join(await checkoutGitDir(project), 'index.lock');
  for (const wait of LOCK_WAITS_MS) if (existsSync(lock)) await setTimeout(wait);
}
