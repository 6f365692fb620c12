// Reads both sides of every change, one change at a time and in bounded memory.
import { StringDecoder } from 'node:string_decoder';
import type { Project } from '../base/project.ts';
import { SecretSearch } from '../base/secrets/known.ts';
import { type BlobPiece, piecesOf } from '../lanes/git/blobs.ts';
import type { Difference } from '../lanes/git/trees.ts';
import { type Secrets, Sieve, withoutNul } from './sieve.ts';

export interface Scan {
  /** Absent if it is too large to hold. All else here comes from the whole of it. */
  text: string | undefined;
  hasNul: boolean;
  /** How many lines open a conflict, and how many close one. */
  opens: number;
  closes: number;
}

export interface Scanned {
  change: Difference;
  before: Scan;
  after: Scan;
}

export const MAX_TEXT_MB = 16;

const NO_FILE: Scan = { text: '', hasNul: false, opens: 0, closes: 0 };

const NO_SECRETS: Secrets = new Map();
const MAX_REMEMBERED = 200_000;

/** What scans have found, by blob, so that checking a change and keeping it read its files once. */
let sifted = { stamp: '', blobs: new Map<string, Secrets>() };

function siftedWith({ stamp }: SecretSearch): Map<string, Secrets> {
  if (sifted.stamp !== stamp || sifted.blobs.size > MAX_REMEMBERED) sifted = { stamp, blobs: new Map() };
  return sifted.blobs;
}

/** The secrets in either side of these changes, by its hash. */
export async function secretsInBlobs(project: Project, changes: Difference[]): Promise<(blob?: string) => Secrets> {
  const search = new SecretSearch();
  const known = siftedWith(search);
  const unread = changes.filter(({ oldBlob, newBlob }) => [oldBlob, newBlob].some((blob) => blob && !known.has(blob)));
  for await (const _ of scanChanges(project, unread, search, known));
  return (blob = '') => known.get(blob) ?? NO_SECRETS;
}

export async function* scanChanges(
  project: Project,
  changes: Difference[],
  search = new SecretSearch(),
  known = siftedWith(search),
): AsyncGenerator<Scanned> {
  const blobs = changes.flatMap(({ oldBlob, newBlob }) => [oldBlob, newBlob]).filter((blob) => blob !== undefined);
  const pieces = piecesOf(project, blobs);
  const next = async (blob: string | undefined) => {
    if (!blob) return NO_FILE;
    const sieve = known.has(blob) ? undefined : new Sieve(project, search);
    const scan = await scanNext(pieces, sieve);
    const found = await sieve?.end();
    if (found) known.set(blob, found.size > 0 ? found : NO_SECRETS);
    return scan;
  };
  try {
    for (const change of changes)
      yield { change, before: await next(change.oldBlob), after: await next(change.newBlob) };
  } finally {
    await pieces.return();
  }
}

async function scanNext(pieces: AsyncIterator<BlobPiece, void>, sieve?: Sieve): Promise<Scan> {
  const [scan, decoder] = [{ ...NO_FILE }, new StringDecoder()];
  let [size, lineStart] = [0, '\n'];
  for (let isLast = false; !isLast; ) {
    const { value: piece } = await pieces.next();
    if (!piece) throw new Error('git cat-file gave fewer files than it was asked for.');
    isLast = piece.isLast;
    size += piece.bytes.length;
    const text = decoder.write(withoutNul(piece.bytes));
    scan.hasNul ||= piece.bytes.includes(0);
    scan.text = size > MAX_TEXT_MB * 2 ** 20 ? undefined : scan.text + text;
    sieve?.add(piece.bytes);

    const lines = lineStart + text;
    for (const [, opens] of lines.matchAll(/\n(?:(<{7,})|>{7,}) /g)) scan[opens ? 'opens' : 'closes']++;
    const last = lines.slice(Math.max(0, lines.lastIndexOf('\n')));
    lineStart = /^\n(<*|>*)$/.test(last) ? last.slice(0, 8) : '';
  }
  return scan;
}
