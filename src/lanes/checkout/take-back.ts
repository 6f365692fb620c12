// A move of the branch that was cut short leaves files, index entries and locks in the user's checkout.
import { readFileSync, rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import { readIfThere, removeHalfWritten, writeAtomic } from '../../base/files/files.ts';
import type { Project } from '../../base/project.ts';
import { asBytes, asText, fields, fileAt, git, statAt, tryGit, zBytes } from '../git/git.ts';
import {
  absentEntry,
  entriesNamed,
  type IndexEntry,
  indexLine,
  isFlagged,
  pathOf,
  restoreFlags,
} from '../git/index-entries.ts';
import { resolveCommit } from '../git/repository.ts';
import { checkoutGitDir, type Tracked, withSameBytes } from './checkout.ts';
import { flushBranch } from './flush.ts';

/** Written before a move touches the checkout, and removed once it is finished or taken back. */
interface MoveNote {
  branch: string;
  commit: string;
  /** What git is about to write or delete, from the top of the repository. The user had changed none of it. */
  paths: string[];
  /** The index entries of the memory files as they were. */
  index: string[];
  /** The entries that the move changes and that were marked skip-worktree or assume-unchanged. */
  flagged?: IndexEntry[];
  /** One character of a name is one byte. Otherwise names are text, as 0.1.0 wrote them. */
  inBytes?: true;
}

// A write that is cut short by a kill, a full disk or a power cut ends on a block.
const BLOCK_BYTES = 512;
const MAX_COMPARED_BYTES = 256 * 1024 * 1024;

/** Gives the way to remove the note. */
export async function noteMove(project: Project, note: MoveNote): Promise<() => void> {
  const file = noteFile(await checkoutGitDir(project));
  writeAtomic(file, JSON.stringify(note));
  return () => rmSync(file, { force: true });
}

/** The locks that git may have died with. Nothing unless a move was cut short. */
export async function locksOfUnfinishedMove(project: Project): Promise<string[] | undefined> {
  const gitDir = await checkoutGitDir(project);
  removeHalfWritten(noteFile(gitDir));
  const note = readNote(noteFile(gitDir));
  if (!note) return undefined;
  const own = ['index', 'HEAD', 'ORIG_HEAD'].map((name) => join(gitDir, name));
  return [...own, join(project.commonDir, 'refs', 'heads', note.branch)].map((path) => `${path}.lock`);
}

/** Removes what an unfinished move wrote, unless it has been committed or changed since. Safe to repeat. */
export async function takeBackMove(project: Project): Promise<void> {
  const file = noteFile(await checkoutGitDir(project));
  const note = readNote(file);
  if (!note) return;
  // Without the commit, nothing can be shown to be its own.
  if (await resolveCommit(project, note.commit)) await takeBack(project, note);
  // The branch may have moved just before the end, and then its card is about to be ticked.
  await flushBranch(project, note.branch);
  rmSync(file, { force: true });
}

async function takeBack(project: Project, note: MoveNote): Promise<void> {
  const { flagged = [] } = note;
  const noted = [...new Set([...note.paths, ...note.index.map(pathOf), ...flagged.map(({ name }) => name)])];
  const [ours, committed, index] = await Promise.all([
    listTree(project, note.commit),
    listTree(project, 'HEAD'),
    entriesNamed(project, noted),
  ]);
  const staged = new Map(index.map((entry) => [entry.name, indexLine(entry)]));
  const isUncommitted = (path: string) => ours.get(path) !== committed.get(path);
  const isStaged = (path: string) => isUncommitted(path) && staged.get(path) === ours.get(path);
  const paths = note.paths.filter(isUncommitted);
  const hidden = new Map(index.filter(isFlagged).map((entry) => [entry.name, entry]));
  // These go first, since a full disk has no room for a new index until then.
  removeFiles(project, await writtenByMove(project, trackedFiles(paths, ours), trackedFiles(paths, committed), hidden));

  const isInIndex = (path: string) => (isStaged(path) ? committed : staged).has(path);
  const missing = paths.filter((path) => isInIndex(path) && !statAt(project, path));
  // What a sparse checkout leaves out is in no list of files, but its entry may have changed.
  const code = new Set([...paths, ...flagged.map(({ name }) => name)]);
  const entries = [
    // Git does not check out an entry that is marked skip-worktree.
    ...missing.flatMap((path) => (hidden.has(path) && staged.get(path)) || []),
    ...note.index.filter((entry) => isStaged(pathOf(entry))),
    ...[...code].filter(isStaged).map((path) => committed.get(path) ?? absentEntry(path, note.commit)),
  ];
  if (entries.length > 0) await git(project.root, ['update-index', '-z', '--index-info'], { input: zBytes(entries) });
  if (missing.length > 0)
    await git(project.root, ['checkout-index', '-u', '-z', '--stdin'], { input: zBytes(missing) });
  await restoreFlags(project, [...flagged, ...hidden.values()]);
}

const noteFile = (gitDir: string): string => join(gitDir, 'pitwall-move.json');

function readNote(file: string): MoveNote | undefined {
  const note: MoveNote | null = JSON.parse(readIfThere(file) ?? 'null');
  if (!note) return undefined;
  return note.inBytes ? note : { ...note, paths: note.paths.map(asBytes), index: note.index.map(asBytes) };
}

/** By name, as lines for `git update-index --index-info`. */
async function listTree({ root }: Project, commit: string): Promise<Map<string, string>> {
  const listed = fields(await git(root, ['ls-tree', '-r', '-z', commit], { encoding: 'latin1' }));
  return new Map(listed.map((line) => [pathOf(line), line.replace(/ \w+/, '')]));
}

const trackedFiles = (names: string[], entries: Map<string, string>): Tracked[] =>
  names.flatMap((name) => {
    const blob = entries.get(name)?.split(/\s/, 2)[1];
    return blob ? { name, blob } : [];
  });

/** Those of the commit's files that the checkout holds, whole or cut short. */
async function writtenByMove(project: Project, ours: Tracked[], committed: Tracked[], hidden: Map<string, IndexEntry>) {
  const written = await withSameBytes(project, ours);
  const known = new Set([...written, ...(await withSameBytes(project, committed))].map(({ name }) => name));
  // A move writes no file while it is flagged, so if such a file is empty, the user has emptied it.
  for (const file of ours.filter(({ name }) => !known.has(name)))
    if (await isWrittenFrom(project, file, !hidden.has(file.name))) written.push(file);
  return written;
}

/** As git would check it out, after filters. */
async function isWrittenFrom(project: Project, { name, blob }: Tracked, mayBeCut: boolean): Promise<boolean> {
  const stat = statAt(project, name);
  if (!stat?.isFile() || stat.size > MAX_COMPARED_BYTES) return false;
  const query = ['cat-file', '--filters', `--path=${asText(name)}`, blob];
  const options = { encoding: 'latin1', exact: true, maxBuffer: stat.size + 1 } as const;
  const { ok, cut, stdout: start } = await tryGit(project.root, query, options);
  const text = readFileSync(fileAt(project, name), 'latin1');
  return (ok || cut) && (text === start || (mayBeCut && text.length % BLOCK_BYTES === 0 && start.startsWith(text)));
}

function removeFiles(project: Project, files: Tracked[]): void {
  for (const { name } of files) unlinkSync(fileAt(project, name));
  for (const start of new Set(files.map(({ name }) => dirname(name)))) {
    // It ends at a folder that holds other files, or has gone with another.
    orUndefined(() => {
      for (let folder = start; folder !== '.'; folder = dirname(folder)) rmdirSync(fileAt(project, folder));
    });
  }
}
