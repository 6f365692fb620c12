// Whether a file in the checkout holds a blob, whatever git's index believes.
import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, readlinkSync, type Stats } from 'node:fs';
import type { Project } from '../../base/project.ts';
import { fileAt, statAt } from '../git/byte-names.ts';
import { git, lines } from '../git/git.ts';

export interface Tracked {
  name: string;
  blob: string;
}

// A stream costs far more than one read, and there may be tens of thousands of files.
const STREAMED_FROM_BYTES = 1024 * 1024;

/** Those whose bytes are the blob's own. */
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
