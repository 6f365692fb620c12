// The small programs that stand in for the user's.
import { closeSync, mkdirSync, openSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ifReadable } from './place.ts';

const HEAD_BYTES = 1024;

export const quoted = (word: string): string => `"${word.replace(/["$`\\]/g, '\\$&')}"`;

export const shellScript = (...lines: string[]): string => ['#!/bin/sh', ...lines, ''].join('\n');

/** A `#!` line cannot hold a space or a long path. As in pip's scripts, sh runs this, and Python reads a string. */
export const pythonHeader = (...words: string[]): string => shellScript(`'''exec' ${words.join(' ')} "$@"`, "' '''");

/** The Python that a script names by its path, in a `#!` line or in such a header. */
export function pythonOf(script: string): string | undefined {
  const named = /^#!\/bin\/sh\n'''exec' (?:"([^"]+)"|'([^']+)'|(\S+))|^#! ?(\S+)/.exec(headOf(script));
  const program = named?.slice(1).find(Boolean);
  return program && /^\/.*\/(python|pypy)[\d.]*t?$/.test(program) ? program : undefined;
}

/** Empty for all but a file, since opening a named pipe would wait. */
export function headOf(path: string): string {
  const file = ifReadable(() => (statSync(path).isFile() ? openSync(path, 'r') : undefined));
  if (file === undefined) return '';
  try {
    const head = Buffer.alloc(HEAD_BYTES);
    return head.toString('utf8', 0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}

/** Never writes through a link that is there. */
export function put(path: string, text: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, text, { mode });
}
