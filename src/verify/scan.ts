// Reads both sides of every change, one change at a time and in bounded memory.
import { StringDecoder } from 'node:string_decoder';
import type { Project } from '../base/project.ts';
import { Redactor, secretsIn } from '../exec/secrets.ts';
import { type BlobPiece, piecesOf } from '../lanes/blobs.ts';
import type { Difference } from '../lanes/trees.ts';

export interface Scan {
  /** Absent if it is too large to hold. All else here comes from the whole of it. */
  text: string | undefined;
  hasNul: boolean;
  /** The names of the secret variables whose values it holds. */
  secrets: string[];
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

const NO_FILE: Scan = { text: '', hasNul: false, secrets: [], opens: 0, closes: 0 };

export async function* scanChanges(project: Project, changes: Difference[]): AsyncGenerator<Scanned> {
  const blobs = changes.flatMap(({ oldBlob, newBlob }) => [oldBlob, newBlob]).filter((blob) => blob !== undefined);
  const [pieces, search] = [piecesOf(project, blobs), secretSearch()];
  const next = (blob: string | undefined) => (blob ? scanNext(pieces, search) : NO_FILE);
  try {
    for (const change of changes)
      yield { change, before: await next(change.oldBlob), after: await next(change.newBlob) };
  } finally {
    await pieces.return();
  }
}

interface SecretSearch {
  namesIn(text: string): string[];
  /** No secret is longer. */
  longest: number;
}

/** `secretsIn` reads the environment at each call, which is too slow for every piece of every file. */
function secretSearch(): SecretSearch {
  const redactor = new Redactor();
  return {
    namesIn: (text) => (redactor.whole(text) === text ? [] : secretsIn(text)),
    longest: Object.values(process.env).reduce((most, value = '') => Math.max(most, JSON.stringify(value).length), 1),
  };
}

async function scanNext(pieces: AsyncIterator<BlobPiece, void>, search: SecretSearch): Promise<Scan> {
  const [scan, secrets, decoder] = [{ ...NO_FILE }, new Set<string>(), new StringDecoder()];
  let [size, overlap, lineStart] = [0, '', '\n'];
  for (let isLast = false; !isLast; ) {
    const { value: piece } = await pieces.next();
    if (!piece) throw new Error('git cat-file gave fewer files than it was asked for.');
    isLast = piece.isLast;
    size += piece.bytes.length;
    const hasNul = piece.bytes.includes(0);
    // Without its NUL bytes, what is ASCII in a UTF-16 file reads as it would in any other.
    const text = decoder.write(hasNul ? withoutNul(piece.bytes) : piece.bytes);
    scan.hasNul ||= hasNul;
    scan.text = size > MAX_TEXT_MB * 2 ** 20 ? undefined : scan.text + text;

    for (const name of search.namesIn(overlap + text)) secrets.add(name);
    overlap = (overlap + text).slice(-search.longest);

    const lines = lineStart + text;
    for (const [, opens] of lines.matchAll(/\n(?:(<{7,})|>{7,}) /g)) scan[opens ? 'opens' : 'closes']++;
    const last = lines.slice(Math.max(0, lines.lastIndexOf('\n')));
    lineStart = /^\n(<*|>*)$/.test(last) ? last.slice(0, 8) : '';
  }
  return { ...scan, secrets: [...secrets] };
}

function withoutNul(bytes: Buffer): Buffer {
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at]) kept[length++] = bytes[at] ?? 0;
  return kept.subarray(0, length);
}
