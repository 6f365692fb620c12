// A move of the branch that was cut short leaves files, index entries and locks in the Human's checkout.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfThere, removeHalfWritten, writeAtomic } from '../base/files.ts';
import type { Project } from '../base/project.ts';
import { checkoutGitDir } from './checkout.ts';
import { fields, git, tryGit, zList } from './git.ts';
import { absentEntry, pathOf } from './index-entries.ts';
import { commitOf } from './repository.ts';

/** Written before a move touches the checkout, and removed once it is finished or taken back. */
export interface MoveNote {
  branch: string;
  commit: string;
  /** What git is about to write or delete, from the top of the repository. The Human had changed none of it. */
  paths: string[];
  /** The index entries of the memory files as they were. */
  index: string[];
}

// A write that is cut short by a kill, a full disk or a power cut ends on a block.
const BLOCK_BYTES = 512;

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
  if (await commitOf(project, note.commit)) await takeBack(project, note);
  rmSync(file, { force: true });
}

async function takeBack(project: Project, note: MoveNote): Promise<void> {
  const [ours, committed, staged] = await Promise.all([
    entriesOf(project, ['ls-tree', '-r', '-z', note.commit]),
    entriesOf(project, ['ls-tree', '-r', '-z', 'HEAD']),
    entriesOf(project, ['ls-files', '-z', '--stage']),
  ]);
  const isUncommitted = (path: string) => ours.get(path) !== committed.get(path);
  const isStaged = (path: string) => isUncommitted(path) && staged.get(path) === ours.get(path);
  const paths = note.paths.filter(isUncommitted);
  // These go first, since a full disk has no room for a new index until then.
  for (const path of paths)
    if (ours.has(path) && (await isWrittenFrom(project, note.commit, path))) removeFile(project, path);

  const entries = [
    ...note.index.filter((entry) => isStaged(pathOf(entry))),
    ...paths.filter(isStaged).map((path) => committed.get(path) ?? absentEntry(path, note.commit)),
  ];
  if (entries.length > 0) await git(project.root, ['update-index', '-z', '--index-info'], { input: zList(entries) });
  const isInIndex = (path: string) => (isStaged(path) ? committed : staged).has(path);
  const missing = paths.filter((path) => isInIndex(path) && !statOf(project, path));
  if (missing.length > 0) await git(project.root, ['checkout-index', '-u', '-z', '--stdin'], { input: zList(missing) });
}

/** Nothing also when a file stands where one of the path's folders would. */
export const statOf = ({ root }: Project, path: string) =>
  existsSync(`${dirname(join(root, path))}/`) ? lstatSync(join(root, path), { throwIfNoEntry: false }) : undefined;

const noteFile = (gitDir: string): string => join(gitDir, 'pitwall-move.json');

const readNote = (file: string): MoveNote | undefined => JSON.parse(readIfThere(file) ?? 'null') ?? undefined;

/** By path, as lines for `git update-index --index-info`. */
async function entriesOf({ root }: Project, query: string[]): Promise<Map<string, string>> {
  const entries = fields(await git(root, query)).map((line) =>
    line.replace(/^(\d+) (?:\w+ )??(\w{40,})(?: 0)?\t/, '$1 $2\t'),
  );
  return new Map(entries.map((entry) => [pathOf(entry), entry]));
}

/** Whether the file is the commit's own, whole or cut short. */
async function isWrittenFrom(project: Project, commit: string, path: string): Promise<boolean> {
  const [stat, file] = [statOf(project, path), join(project.root, path)];
  if (!stat || stat.isDirectory()) return false;
  const query = ['cat-file', '--filters', `${commit}:${path}`];
  const { ok, stdout: whole } = await tryGit(project.root, query, { encoding: 'latin1', exact: true });
  const text = stat.isSymbolicLink() ? readlinkSync(file, 'latin1') : readFileSync(file, 'latin1');
  return ok && (text === whole || (text.length % BLOCK_BYTES === 0 && whole.startsWith(text)));
}

function removeFile({ root }: Project, path: string): void {
  rmSync(join(root, path));
  for (
    let folder = dirname(path);
    folder !== '.' && readdirSync(join(root, folder)).length === 0;
    folder = dirname(folder)
  )
    rmdirSync(join(root, folder));
}
