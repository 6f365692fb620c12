// The small programs that stand in for the user's.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import { readPart } from '../../base/files/evidence-files.ts';
import { isFile } from '../../base/files/paths.ts';

const HEAD_BYTES = 1024;

export const doubleQuoted = (word: string): string => `"${word.replace(/["$`\\]/g, '\\$&')}"`;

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
export const headOf = (path: string): string =>
  (isFile(path) && orUndefined(() => readPart(path, 0, HEAD_BYTES))) || '';

/** Never writes through a link that is there. */
export function put(path: string, text: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, text, { mode });
}
