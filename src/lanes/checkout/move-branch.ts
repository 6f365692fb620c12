// The commit point of a landing. Only this, `take-back.ts` and `new-branch.ts` change the user's checkout.
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { listOf } from '../../base/text.ts';
import { asBytes, fileAt, statAt, tryGit, withSettings, zBytes } from '../git/git.ts';
import { entriesNamed, indexLine, isFlagged, pathOf, restoreFlags } from '../git/index-entries.ts';
import { checkedOutBranch } from '../git/repository.ts';
import { changesBetween, type FileChange } from '../git/trees.ts';
import { waitingForLocks } from '../refs/refs.ts';
import {
  checkoutGitDir,
  checkoutStatus,
  operationUnderWay,
  storedTheSame,
  withSameBytes,
  worktreeOn,
} from './checkout.ts';
import { flushBranch, flushCommit } from './flush.ts';
import { keepInCheckout, memoryFolder } from './sparse.ts';
import { noteMove, takeBackMove } from './take-back.ts';

interface Move {
  branch: string;
  base: string;
  commit: string;
  /** The checkout's index entries for the memory files that the commit carries, as `indexEntries` gave them. */
  index: string[];
  /** The settings name this branch, so it may move while another is checked out. */
  aside: boolean;
  /** Given the staged entries of memory files that the move is about to replace. */
  keepStaged(entries: string[]): Promise<void>;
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
  const codeIn = (changes: FileChange[]) => changes.filter((change) => !memoryNames.has(changedName(change)));
  const surveying = survey(project, comparing.then(codeIn));
  const [changes, found, unflushed] = await Promise.all([comparing, surveying, whyUnflushed(project, move)]);
  const code = codeIn(changes);
  const obstacle = whatIsInTheWay(code, found) ?? unflushed;
  if (obstacle) return obstacle;

  const isReplaced = (entry: string) =>
    changes.some((change) => changedName(change) === pathOf(entry) && change.entry !== entry);
  const replaced = found.staged.filter((entry) => memoryNames.has(pathOf(entry)) && isReplaced(entry));
  if (replaced.length > 0) await move.keepStaged(replaced);

  // A memory file may be a link to one in another folder.
  const folders = move.index.map((entry) => dirname(pathOf(entry))).filter((folder) => folder !== '.');
  await keepInCheckout(project, [...new Set([memoryFolder(project), ...folders])]);
  await waitForIndex(project);
  // An ignored file where one is to be added is the user's, and a sparse checkout leaves files out.
  const isAsInBase = (change: FileChange) => {
    const stat = statAt(project, changedName(change));
    return change.status === 'added' ? !stat || stat.isDirectory() : stat !== undefined;
  };
  const { flagged } = found;
  const paths = code.filter(isAsInBase).map(changedName);
  const present = flagged.filter(({ name }) => statAt(project, name));
  const finish = await noteMove(project, { branch, commit, index, paths, flagged, inBytes: true });
  // With the memory staged, the merge leaves the files themselves alone, whatever the user has typed in them.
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

function whatIsInTheWay(code: FileChange[], { changed, hidden }: Obstacles): string | undefined {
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
  const env = { GIT_REFLOG_ACTION: 'pitwall: land' };
  return tryGit(project.root, [...plain, 'merge', '--quiet', ...careful, commit], { env });
}

/** Editors and shell prompts take the index's lock for a moment, all the time. */
export async function waitForIndex(project: Project): Promise<void> {
  const lock = join(await checkoutGitDir(project), 'index.lock');
  for (const wait of LOCK_WAITS_MS) if (existsSync(lock)) await setTimeout(wait);
}

// What the user has done to the files that a move would write, including what `git status` hides or makes up.

type Obstacles = Awaited<ReturnType<typeof survey>>;

const changedName = ({ entry }: FileChange): string => pathOf(entry);

/** Takes the changes as a promise, so that `git status` need not wait for them. */
async function survey(project: Project, comparing: Promise<FileChange[]>) {
  const [changes, status, entries] = await Promise.all([
    comparing,
    checkoutStatus(project),
    comparing.then((each) => entriesNamed(project, each.filter(({ status }) => status !== 'added').map(changedName))),
  ]);
  const flagged = entries.filter(isFlagged);
  // A sparse checkout leaves files out, and a move does not enter a submodule.
  const unseen = flagged.filter(({ name, mode, skipped }) => mode !== '160000' && (!skipped || statAt(project, name)));
  const same = new Set(await withSameBytes(project, unseen));
  const others = unseen.filter((entry) => !same.has(entry));
  const converted = new Set(await storedTheSame(project, others));
  const hidden = others.filter((entry) => !converted.has(entry)).map(({ name }) => name);
  const wanted = new Set(changes.map(changedName));
  return {
    changed: new Set([...status.changed, ...hidden].filter((name) => wanted.has(name))),
    /** Changes that `git status` does not show. */
    hidden: new Set(hidden),
    /** These hold their blob's very bytes, and yet git may take them for changed. */
    misjudged: [...status.unnormalised.filter(({ name }) => wanted.has(name)), ...same],
    flagged,
    staged: status.staged,
  };
}

/** Git refuses to overwrite a file that it takes for changed, but writes one that is missing. */
async function makeWay(project: Project, { misjudged }: Obstacles): Promise<void> {
  // The user may have saved one since the survey.
  for (const { name } of await withSameBytes(project, misjudged)) rmSync(fileAt(project, name), { force: true });
}
