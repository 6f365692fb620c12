// Looking at the user's checkout. Only a move of the branch and its take-back change it.

import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { readIfThere } from '../../base/files/files.ts';
import { MEMORY_FOLDER, type Project } from '../../base/project.ts';
import { asText, fields, fileAt, git, lines, NOT_LITERAL, remembering, statAt, tryGit } from '../git/git.ts';
import { usesReftable } from '../git/repository.ts';

const UNDER_WAY = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisection',
};

// What comes before the name in `git status --porcelain=v2`: for a changed, an unmerged and an untracked file.
const STATUS_FIELDS = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) /;
const STAGED_FIELDS = /^1 \S+ \S+ \d+ (\d+) \d+ \w+ (\w+) /;
const ONLY_CONTENT_DIFFERS = /^1 \.M \S+ \d+ (100\d+) \1 \w+ (\w+) /;

/** Staged, unstaged and untracked paths, from the top of the repository. Memory is left out. */
export const uncommittedPaths = async (project: Project): Promise<string[]> =>
  (await checkoutStatus(project)).changed.map(asText);

/**
 * By name in bytes. Git shows an `unnormalised` file as modified, though it holds the very bytes that were committed.
 * `staged` has the index entries that differ from the commit's, memory included.
 */
export async function checkoutStatus(project: Project) {
  const query = ['status', '--porcelain=v2', '-z', '--no-renames', '--untracked-files=all'];
  const status = fields(await git(project.root, query, { encoding: 'latin1' }));
  const staged = status.filter((line) => /^1 [AM]/.test(line)).map((line) => line.replace(STAGED_FIELDS, '$1 $2\t'));
  const files = status
    .filter((line) => STATUS_FIELDS.test(line))
    .map((line) => ({ name: line.replace(STATUS_FIELDS, ''), blob: ONLY_CONTENT_DIFFERS.exec(line)?.[2] }))
    .filter(({ name }) => !name.split('/').includes(MEMORY_FOLDER));
  const modified = files.filter((file): file is Tracked => file.blob !== undefined);
  const unnormalised = await withSameBytes(project, modified);
  const same = new Set<object>(unnormalised);
  return { changed: files.filter((file) => !same.has(file)).map(({ name }) => name), unnormalised, staged };
}

export const checkoutGitDir = remembering(({ root }) => git(root, ['rev-parse', '--absolute-git-dir']));

export async function operationUnderWay(project: Project): Promise<string | undefined> {
  const gitDir = await checkoutGitDir(project);
  const marked = Object.entries(UNDER_WAY).find(([marker]) => existsSync(join(gitDir, marker)))?.[1];
  if (marked) return marked;
  // Between the commits of a series, only its list shows it.
  const series = readIfThere(join(gitDir, 'sequencer', 'todo'));
  if (series) return series.startsWith('revert') ? 'revert' : 'cherry-pick';
  if (!usesReftable(project)) return undefined;
  const asRefs = (['CHERRY_PICK_HEAD', 'REVERT_HEAD'] as const).map(async (ref) =>
    (await tryGit(project.root, ['show-ref', '--exists', ref])).ok ? UNDER_WAY[ref] : undefined,
  );
  return (await Promise.all(asRefs)).find(Boolean);
}

/** The folder of the worktree that has a branch checked out. */
export async function worktreeOn({ root }: Project, branch: string): Promise<string | undefined> {
  return (await git(root, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`])) || undefined;
}

/** Where a commit would carry a file, from the top of the repository; nothing if it is missing, ignored or outside. */
export async function committablePath({ root }: Project, file: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  const path = relative(root, realpathSync(file));
  if (path.startsWith('../') || isAbsolute(path)) return undefined;
  const ignored = await tryGit(root, ['check-ignore', '--quiet', '--', `./${path}`], { env: NOT_LITERAL });
  // It fails in another way for a path inside a submodule.
  return ignored.exitCode === 1 ? path : undefined;
}

export interface Tracked {
  name: string;
  blob: string;
}

// A stream costs far more than one read, and there may be tens of thousands of files.
const STREAMED_FROM_BYTES = 1024 * 1024;

/** Those whose bytes are the blob's own, whatever git's index believes. */
export async function withSameBytes<File extends Tracked>(project: Project, files: File[]): Promise<File[]> {
  const blobs = files.map(({ blob }) => blob);
  const sizes = await objectSizes(project, blobs);
  const same: File[] = [];
  for (const [at, file] of files.entries()) {
    const stat = statAt(project, file.name);
    if (!stat || stat.size !== sizes[at] || !(stat.isFile() || stat.isSymbolicLink())) continue;
    const path = fileAt(project, file.name);
    const hash = createHash(file.blob.length === 40 ? 'sha1' : 'sha256').update(`blob ${stat.size}\0`);
    try {
      for await (const piece of readContent(path, stat)) hash.update(piece);
    } catch {
      // What cannot be read is not known to be the same.
      continue;
    }
    if (hash.digest('hex') === file.blob) same.push(file);
  }
  return same;
}

/** Those that `git add` would store as the blob, after filters and the conversion of line ends. */
export async function storedTheSame<File extends Tracked>(project: Project, files: File[]): Promise<File[]> {
  const plain = files.filter(({ name }) => statAt(project, name)?.isFile());
  if (plain.length === 0) return [];
  const input = plain.map(({ name }) => `${quoted(name)}\n`).join('');
  const blobs = lines(await git(project.root, ['hash-object', '--stdin-paths'], { input }));
  return plain.filter(({ blob }, at) => blob === blobs[at]);
}

/** In bytes; not a number for an object that git lacks. */
export async function objectSizes({ root }: Project, objects: string[]): Promise<number[]> {
  if (objects.length === 0) return [];
  const input = `${objects.join('\n')}\n`;
  return lines(await git(root, ['cat-file', '--buffer', '--batch-check=%(objectsize)'], { input })).map(Number);
}

function readContent(path: Buffer, stat: Stats): Iterable<Buffer> | AsyncIterable<Buffer> {
  if (stat.isSymbolicLink()) return [readlinkSync(path, 'buffer')];
  return stat.size < STREAMED_FROM_BYTES ? [readFileSync(path)] : createReadStream(path);
}

const quoted = (name: string): string =>
  `"${name.replace(/[^\w./-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
