// The commit point of a landing. Only this and `take-back.ts` change the Human's checkout.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { listOf } from '../../base/text.ts';
import { asBytes, statAt, zBytes } from '../git/byte-names.ts';
import { tryGit, withSettings } from '../git/git.ts';
import { pathOf } from '../git/index-entries.ts';
import { checkedOutBranch } from '../git/repository.ts';
import { type Change, changesBetween } from '../git/trees.ts';
import { waitingForLocks } from '../refs/update-refs.ts';
import { checkoutGitDir, operationUnderWay, worktreeOn } from './checkout.ts';
import { indexLine, restoreFlags } from './flags.ts';
import { flushBranch, flushCommit } from './flush.ts';
import { changedName, makeWay, type Obstacles, survey } from './in-the-way.ts';
import { keepInCheckout, memoryFolder } from './sparse.ts';
import { noteMove, takeBackMove } from './take-back.ts';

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

// Git 2.36 and later then flush the ref before it takes the old one's place, so that a power cut cannot leave it empty.
const SAFE_REFS = ['core.fsync=reference', ...waitingForLocks(3000)];

/** Gives what stood in the way, if the branch did not move. The checkout is then as it was. A move is on disk. */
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
  const unflushed = await whyUnflushed(project, move);
  if (unflushed) return unflushed;
  const finish = await noteMove(project, { branch, commit, paths: [], index: [] });
  const update = ['update-ref', '-m', 'pitwall: land', `refs/heads/${branch}`, commit, base];
  const moved = await tryGit(project.root, [...withSettings(SAFE_REFS), ...update]);
  if (moved.ok) await flushBranch(project, branch);
  finish();
  return moved.ok ? undefined : moved.stderr;
}

async function fastForward(project: Project, move: Move): Promise<string | undefined> {
  const { branch, base, commit } = move;
  const index = move.index.map(asBytes);
  const memoryNames = new Set(index.map(pathOf));
  const comparing = changesBetween(project, base, commit);
  const codeIn = (changes: Change[]) => changes.filter((change) => !memoryNames.has(changedName(change)));
  const [changes, found, unflushed] = await Promise.all([
    comparing,
    survey(project, comparing.then(codeIn)),
    whyUnflushed(project, move),
  ]);
  const code = codeIn(changes);
  const obstacle = whatIsInTheWay(code, found) ?? unflushed;
  if (obstacle) return obstacle;

  // A memory file may be a link to one in another folder.
  const folders = move.index.map((entry) => dirname(pathOf(entry))).filter((folder) => folder !== '.');
  await keepInCheckout(project, [...new Set([memoryFolder(project), ...folders])]);
  await waitForIndex(project);
  // An ignored file where one is to be added is the Human's, and a sparse checkout leaves files out.
  const isAsInBase = (change: Change) => {
    const stat = statAt(project, changedName(change));
    return change.status === 'added' ? !stat || stat.isDirectory() : stat !== undefined;
  };
  const { flagged } = found;
  const paths = code.filter(isAsInBase).map(changedName);
  const present = flagged.filter(({ name }) => statAt(project, name));
  const finish = await noteMove(project, { branch, commit, index, paths, flagged, inBytes: true });
  // With the memory staged, the merge leaves the files themselves alone, whatever the Human has typed in them.
  const memory = changes.filter((change) => memoryNames.has(changedName(change))).map(({ entry }) => entry);
  // Without its flags, git looks at a file again and finds it unchanged.
  const input = zBytes([...memory, ...present.map(indexLine)]);
  const staged = await tryGit(project.root, ['update-index', '-z', '--index-info'], { input });
  const merged = staged.ok ? await merge(project, move, found) : staged;
  if (!merged.ok) {
    await takeBackMove(project);
    return merged.stderr || 'Git was ended before it had finished.';
  }
  await Promise.all([flushBranch(project, branch), restoreFlags(project, present)]);
  return void finish();
}

function whatIsInTheWay(code: Change[], { changed, hidden }: Obstacles): string | undefined {
  const pathsIn = (names: Set<string>) =>
    code.filter((change) => names.has(changedName(change))).map(({ path }) => path);
  if (changed.size === 0) return undefined;
  const inTheWay = `Your uncommitted changes to ${listOf(pathsIn(changed))} are in the way. Commit, stash or move them.`;
  if (hidden.size === 0) return inTheWay;
  const show = '`git update-index --no-skip-worktree` or `--no-assume-unchanged`';
  return `${inTheWay} Git hides those to ${listOf(pathsIn(hidden))} until you run ${show} on each.`;
}

const whyUnflushed = (project: Project, { base, commit }: Move): Promise<string | undefined> =>
  flushCommit(project, base, commit).then(
    () => undefined,
    (error) => `The commit could not be written to disk: ${messageOf(error)}`,
  );

async function merge(project: Project, { branch, commit }: Move, found: Obstacles) {
  const failure = await makeWay(project, found).catch(messageOf);
  if (failure) return { ok: false, stderr: failure };
  const plain = withSettings([`branch.${branch}.mergeOptions=`, 'maintenance.auto=false', 'gc.auto=0', ...SAFE_REFS]);
  const careful = ['--ff-only', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
  return tryGit(project.root, [...plain, 'merge', '--quiet', ...careful, commit], {
    env: { GIT_REFLOG_ACTION: 'pitwall: land' },
  });
}

/** Editors and shell prompts take the index's lock for a moment, all the time. */
async function waitForIndex(project: Project): Promise<void> {
  const lock = join(await checkoutGitDir(project), 'index.lock');
  for (const wait of LOCK_WAITS_MS) if (existsSync(lock)) await setTimeout(wait);
}
