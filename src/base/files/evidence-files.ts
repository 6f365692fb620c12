// Files in the evidence folder, which may be missing, torn or huge.
import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../errors.ts';
import { readIfThere, writeAtomic } from './files.ts';

/** A file that a power cut left empty or torn counts as missing. */
export function readJson<T>(path: string): T | undefined {
  const text = readIfThere(path);
  return text === undefined ? undefined : attempt(() => JSON.parse(text));
}

/** Writes nothing if the folder is gone: it is evidence, which may be deleted at any time. */
export function writeJson(path: string, value: unknown): void {
  try {
    writeAtomic(path, `${JSON.stringify(value)}\n`, { flush: false });
  } catch (error) {
    if (existsSync(dirname(path))) throw error;
  }
}

export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export function readEnd(path: string, bytes: number): string {
  if (sizeOf(path) === 0) return '';
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const end = Buffer.allocUnsafe(Math.min(size, bytes));
    return end.toString('utf8', 0, readSync(file, end, 0, end.length, size - end.length));
  } finally {
    closeSync(file);
  }
}
