import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { FileError, hasCode, messageOf } from '../errors.ts';

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_EDIT_ROUNDS = 20;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
/** It drops a byte order mark, so no parser meets one. */
const UTF8 = new TextDecoder();

let checkPath = (_path: string): void => {};

/** `check` throws for a path that may not be read as the user's file, or replaced. It needs git, which is out of reach here. */
export function guardFiles(check: typeof checkPath): void {
  checkPath = check;
}

export const readIfThere = (path: string): string | undefined =>
  ignoring(['ENOENT', 'ENOTDIR'], () => UTF8.decode(fs.readFileSync(path)));

/** The names in a folder; none if there is no such folder. */
export const namesIn = (folder: string): string[] => ignoring(['ENOENT'], () => fs.readdirSync(folder)) ?? [];

/** The text of a file that the user writes, or nothing if there is no such file. */
export function readUserFile(path: string, maxBytes = MAX_FILE_BYTES): string | undefined {
  const bytes = readBounded(path, maxBytes);
  return bytes && decode(path, bytes);
}

/** What `editFile` would make of such a file. Nothing is written. */
export const editedText = (path: string, edit: (text: string) => string): string =>
  edited(path, readBounded(path, MAX_FILE_BYTES) ?? Buffer.of(), edit);

/** Edits a file that the user may be saving too: if it changes meanwhile, the edit is made again on their text. */
export function editFile(path: string, edit: (text: string) => string, maxBytes = MAX_FILE_BYTES): void {
  const read = () => readBounded(path, maxBytes) ?? Buffer.of();
  for (let round = 0; round < MAX_EDIT_ROUNDS; round++) {
    const before = read();
    const after = edited(path, before, edit);
    if (before.equals(Buffer.from(after))) return;
    if (Buffer.byteLength(after) > maxBytes) throw tooLarge(path, maxBytes);
    if (replaceFile(path, after, () => before.equals(read()))) return;
  }
  throw new FileError({ file: path, line: 1, cause: 'Another program keeps rewriting this file. Stop that program.' });
}

/** After a crash or on a full disk, the file holds either the old text or the new. `flush` adds a power cut to these. */
export function writeAtomic(path: string, text: string, { flush = true } = {}): void {
  replaceFile(path, text, () => true, flush);
}

/** For a folder in a place where every user may write. */
export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stat = fs.lstatSync(folder);
  if (!stat.isDirectory() || stat.uid !== process.getuid?.() || (stat.mode & 0o077) !== 0)
    throw new Error(`${folder} must be a folder that only you can open. Remove it.`);
}

/** Removes what a killed writer of this file left beside it. Nobody may be writing it now. */
export function removeHalfWritten(path: string): void {
  const folder = dirname(path);
  for (const name of fs.readdirSync(folder))
    if (/^\.(.+)\.\d+\.tmp$/.exec(name)?.[1] === basename(path)) fs.rmSync(join(folder, name), { force: true });
}

function decode(file: string, bytes: Buffer): string {
  const text = UTF8.decode(bytes);
  if (isUtf8(bytes) && !text.includes('\0')) return text;
  const line = text.slice(0, text.search(/[\0\ufffd]/)).split('\n').length;
  const cause = 'This is not UTF-8 text (it may be UTF-16 or a Windows code page). Save the file as UTF-8.';
  throw new FileError({ file, line, cause });
}

function edited(file: string, bytes: Buffer, edit: (text: string) => string): string {
  const hasMark = BYTE_ORDER_MARK.equals(bytes.subarray(0, BYTE_ORDER_MARK.length));
  return (hasMark ? BYTE_ORDER_MARK.toString() : '') + edit(decode(file, bytes));
}

function readBounded(path: string, maxBytes: number): Buffer | undefined {
  try {
    checkPath(path);
    const stats = fs.statSync(path);
    if (!stats.isFile()) throw new FileError({ file: path, line: 1, cause: 'This is not a file. Move it away.' });
    if (stats.size > maxBytes) throw tooLarge(path, maxBytes);
    return fs.readFileSync(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    if (error instanceof FileError) throw error;
    const cause = `This file cannot be read (${systemCause(error)}). Check it and its permissions.`;
    throw new FileError({ file: path, line: 1, cause });
  }
}

function tooLarge(file: string, maxBytes: number): FileError {
  const limit = maxBytes < 2 ** 20 ? `${maxBytes / 2 ** 10} KB` : `${maxBytes / 2 ** 20} MB`;
  return new FileError({ file, line: 1, cause: `This file may hold ${limit} at most. Shorten it.` });
}

// write-file-atomic would rename a short write into place, and has no last look before its rename.
function replaceFile(path: string, text: string, stillWanted: () => boolean, flush = true): boolean {
  let temporary: string | undefined;
  try {
    checkPath(path);
    const target = followLinks(path);
    const mode = fs.statSync(target, { throwIfNoEntry: false })?.mode;
    temporary = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
    // A link may be waiting under this name.
    fs.rmSync(temporary, { force: true });
    fs.writeFileSync(temporary, text, { mode, flush });
    // The umask may have narrowed it. A file system without modes may refuse even a chmod that changes nothing.
    if (mode !== undefined && mode !== fs.statSync(temporary).mode) fs.chmodSync(temporary, mode);
    if (!stillWanted()) return false;
    fs.renameSync(temporary, target);
    if (flush) flushFolder(dirname(target));
    return true;
  } catch (error) {
    if (error instanceof FileError) throw error;
    const fix = hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG') ? 'Free some space' : 'Make its folder writable';
    const cause = `This file cannot be written (${systemCause(error)}). ${fix} and try again.`;
    throw new FileError({ file: path, line: 1, cause });
  } finally {
    if (temporary && fs.existsSync(temporary)) fs.rmSync(temporary);
  }
}

function flushFolder(folder: string): void {
  const file = fs.openSync(folder, 'r');
  try {
    // Some file systems cannot flush a folder.
    ignoring(['EINVAL', 'ENOTSUP'], () => fs.fsyncSync(file));
  } finally {
    fs.closeSync(file);
  }
}

/** Nothing if it fails with one of these codes. */
function ignoring<Value>(codes: string[], act: () => Value): Value | undefined {
  try {
    return act();
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

/** The file that a path stands for, even if that is yet to be made. */
function followLinks(path: string): string {
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync(path);
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false });
  return isLink ? followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path))) : path;
}

/** "no space left on device", from "ENOSPC: no space left on device, write". */
const systemCause = (error: unknown): string => messageOf(error).replace(/^\w+: ([^,]+),.*/s, '$1');
