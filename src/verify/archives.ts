// What gzip and zip have packed, which takes in tarballs, jars, wheels and office documents.
import { createGunzip, createInflateRaw, type Gunzip, type InflateRaw } from 'node:zlib';

const GZIP = Buffer.from([0x1f, 0x8b, 8]);
const ZIP_ENTRY = Buffer.from('PK\x03\x04', 'latin1');
const DEFLATED = 8;
// A small archive can unpack without end.
const MAX_UNPACKED = 2 ** 30;

export const MAX_ARCHIVE_BYTES = 64 * 2 ** 20;

export const isArchive = (start: Buffer): boolean =>
  [GZIP, ZIP_ENTRY].some((magic) => start.subarray(0, magic.length).equals(magic));

export async function* unpacked(archive: Buffer): AsyncGenerator<Buffer> {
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
