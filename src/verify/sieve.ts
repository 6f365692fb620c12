// Finding the secrets in a file of any kind and size, piece by piece.
import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip, createInflateRaw, type Gunzip, type InflateRaw } from 'node:zlib';
import type { Project } from '../base/project.ts';
import type { SecretSearch } from '../base/secrets/redact.ts';

/** What each secret is, by its value. */
export type Secrets = Map<string, string>;

const LFS_POINTER = /^version https:\/\/git-lfs\S+\n(?:ext-.*\n)*oid sha256:((\w\w)(\w\w)\w{60})\n/;
const BATCH = 1024 * 1024;
const MAX_DEPTH = 2;

export class Sieve {
  readonly #found: Secrets = new Map();
  readonly #decoder = new StringDecoder();
  #text = '';
  #size = 0;
  #start = Buffer.alloc(0);
  #pieces: Buffer[] = [];

  constructor(
    readonly project: Project,
    readonly search: SecretSearch,
    readonly depth = 0,
  ) {}

  add(bytes: Buffer): void {
    if (this.#size < 512) this.#start = Buffer.concat([this.#start, bytes.subarray(0, 512)]);
    this.#size += bytes.length;
    if (this.#size <= MAX_ARCHIVE_BYTES && (this.#size < 4 || isArchive(this.#start))) this.#pieces.push(bytes);
    else this.#pieces = [];

    this.#text += this.#decoder.write(withoutNul(bytes));
    if (this.#text.length < BATCH + 2 * this.search.longest) return;
    // What begins in the last stretch may be cut short, so it is found the next time.
    const settled = this.#text.length - this.search.longest;
    this.#sift(settled);
    this.#text = this.#text.slice(settled - this.search.longest);
  }

  async end(): Promise<Secrets> {
    this.#sift(this.#text.length);
    const content = this.depth < MAX_DEPTH && this.#content();
    if (!content) return this.#found;
    const inner = new Sieve(this.project, this.search, this.depth + 1);
    for await (const bytes of content) inner.add(bytes);
    return new Map([...this.#found, ...(await inner.end())]);
  }

  /** What an archive holds, or the file that an LFS pointer stands for, which a push takes along. */
  #content(): AsyncIterable<Buffer> | undefined {
    if (this.#pieces.length > 0 && isArchive(this.#start)) return unpacked(Buffer.concat(this.#pieces));
    const [, oid, first = '', second = ''] = LFS_POINTER.exec(this.#start.toString('latin1')) ?? [];
    const file = oid && join(this.project.commonDir, 'lfs/objects', first, second, oid);
    return file && existsSync(file) ? createReadStream(file) : undefined;
  }

  #sift(before: number): void {
    // A copy, since a slice would keep the whole text alive.
    for (const { value, what, at } of this.search.find(this.#text))
      if (at < before && !this.#found.has(value)) this.#found.set(Buffer.from(value).toString(), what);
  }
}

/** Without its NUL bytes, what is ASCII in a UTF-16 file reads as it would in any other. */
export function withoutNul(bytes: Buffer): Buffer {
  if (!bytes.includes(0)) return bytes;
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at]) kept[length++] = bytes[at] ?? 0;
  return kept.subarray(0, length);
}

// These take in tarballs, jars, wheels and office documents.
const GZIP = Buffer.from([0x1f, 0x8b, 8]);
const ZIP_ENTRY = Buffer.from('PK\x03\x04', 'latin1');
const DEFLATED = 8;
// A small archive can unpack without end.
const MAX_UNPACKED = 2 ** 30;

const MAX_ARCHIVE_BYTES = 64 * 2 ** 20;

const isArchive = (start: Buffer): boolean =>
  [GZIP, ZIP_ENTRY].some((magic) => start.subarray(0, magic.length).equals(magic));

async function* unpacked(archive: Buffer): AsyncGenerator<Buffer> {
  let left = MAX_UNPACKED;
  for (const stream of streamsIn(archive)) {
    try {
      for await (const bytes of stream as AsyncIterable<Buffer>) {
        yield bytes;
        left -= bytes.length;
        if (left < 0) return;
      }
    } catch {
      // Damaged or encrypted. What could be read has been.
    }
  }
}

function* streamsIn(archive: Buffer): Generator<Gunzip | InflateRaw> {
  if (archive[0] === GZIP[0]) return yield createGunzip().end(archive);
  for (let at = 0; at !== -1 && at + 30 < archive.length; at = archive.indexOf(ZIP_ENTRY, at + 1)) {
    const data = at + 30 + archive.readUInt16LE(at + 26) + archive.readUInt16LE(at + 28);
    if (archive.readUInt16LE(at + 8) === DEFLATED) yield createInflateRaw().end(archive.subarray(data));
  }
}
