// Reads both sides of every change, one change at a time and in bounded memory.
import { StringDecoder } from 'node:string_decoder';
import type { Project } from '../base/project.ts';
import { masked, SecretSearch } from '../base/secrets/redact.ts';
import { launchProcess } from '../exec/launch.ts';
import { lines, tryGit } from '../lanes/git/git.ts';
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
async function secretsInBlobs(project: Project, changes: Difference[]): Promise<(blob?: string) => Secrets> {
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

interface BlobPiece {
  bytes: Buffer;
  isLast: boolean;
}

/**
 * The blobs in the order given, each in one piece or more. Throws unless it has read every one to its end. They go by
 * their hashes, so that no name, attribute or size keeps one from being read.
 */
async function* piecesOf({ root }: Project, blobs: string[]): AsyncGenerator<BlobPiece, void> {
  if (blobs.length === 0) return;
  const argv = ['git', '--no-replace-objects', 'cat-file', '--buffer', '--batch'];
  const streams = { input: `${blobs.join('\n')}\n`, buffer: { stdout: false, stderr: true } };
  const child = launchProcess({ argv, cwd: root, env: { GIT_TERMINAL_PROMPT: '0' } }, streams);
  let [header, left, done] = ['', 0, 0];
  try {
    for await (const chunk of (child.stdout ?? []) as AsyncIterable<Buffer>) {
      for (let at = 0; at < chunk.length; ) {
        if (left === 0) {
          const end = chunk.indexOf('\n', at);
          header += chunk.toString('latin1', at, end === -1 ? undefined : end);
          if (end === -1) break;
          // A line feed follows the content.
          [left, header, at] = [sizeIn(header) + 1, '', end + 1];
          continue;
        }
        const taken = Math.min(left, chunk.length - at);
        left -= taken;
        if (left === 0) done++;
        yield { bytes: chunk.subarray(at, at + taken - (left === 0 ? 1 : 0)), isLast: left === 0 };
        at += taken;
      }
    }
    if (done < blobs.length) throw new Error(`git cat-file failed on ${blobs[done]}: ${(await child).stderr}`);
  } finally {
    if (done < blobs.length) child.kill();
  }
}

function sizeIn(header: string): number {
  const size = /^[0-9a-f]+ blob (\d+)$/.exec(header)?.[1];
  if (size === undefined) throw new Error(`git cat-file failed: ${header}`);
  return Number(size);
}

export interface Leak {
  change: Difference;
  inText: Secrets;
  inName: Secrets;
}

/** The secrets that these changes would add to the repository. What the base already holds is no leak. */
export async function leaksIn(project: Project, base: string, changes: Difference[]): Promise<Leak[]> {
  const [search, secretsOf] = [new SecretSearch(), await secretsInBlobs(project, changes)];
  const suspects = changes.map((change) => ({
    change,
    inText: secretsOf(change.newBlob),
    inName: new Map(change.status === 'added' ? search.find(change.path).map(({ value, what }) => [value, what]) : []),
  }));
  // Git cannot search some kinds of file that a scan can.
  const old = new Set(changes.flatMap(({ oldBlob }) => [...secretsOf(oldBlob).keys()]));
  const values = suspects.flatMap(({ inText, inName }) => [...inText.keys(), ...inName.keys()]);
  const added = values.filter((value) => !old.has(value));
  const fresh = await notHeldBy(project, base, added);
  const freshOf = (secrets: Secrets) => new Map([...secrets].filter(([value]) => fresh.has(value)));
  return suspects
    .map(({ change, inText, inName }) => ({ change, inText: freshOf(inText), inName: freshOf(inName) }))
    .filter(({ inText, inName }) => inText.size + inName.size > 0);
}

/** The text without the secrets that a commit on `base` would be the first to hold. */
export async function withoutLeaks(project: Project, base: string, text: string): Promise<string> {
  const found = new SecretSearch().find(text);
  const values = found.map(({ value }) => value);
  const fresh = await notHeldBy(project, base, values);
  const leaks = found.filter(({ value }) => fresh.has(value));
  return masked(text, leaks);
}

/** If git cannot tell, none is held. The values go by stdin, where `ps` does not show them. */
async function notHeldBy({ root }: Project, base: string, values: string[]): Promise<Set<string>> {
  if (values.length === 0) return new Set();
  const input = `${[...new Set(values.flatMap(lines))].join('\n')}\n`;
  const plain = ['--no-color', '--no-line-number', '--no-column', '--no-recurse-submodules'];
  const { stdout } = await tryGit(root, ['grep', ...plain, '-ahoF', '-f', '-', base, '--'], { input });
  const held = [...new Set(lines(stdout))];
  return new Set(values.filter((value) => !lines(value).every((line) => held.some((each) => each.includes(line)))));
}
