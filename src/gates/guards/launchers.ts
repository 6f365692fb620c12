// Scripts that run a guarded copy of a script in its place, since the tree under proof must stay as it is.

import { writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { applySplices, quotedForShell, type Splice } from '../../base/text.ts';
import { SHELL } from '../../harness/shell-line.ts';
import { placedIn, SUBSTITUTION } from '../../runners/commands.ts';
import { folderOfMake, MAKEFILES } from '../calls/calls.ts';

export interface Copy {
  written: string;
  guarded: string;
}

export type FileCopy = Copy & { file: string };

export const isMakefile = (file: string): boolean => MAKEFILES.includes(file);

const quoted = (word: string): string => quotedForShell([word]);

function put(folder: string, name: string, lines: string[]): string {
  writeFileSync(join(folder, name), ['#!/bin/sh', ...lines, ''].join('\n'), { mode: 0o700 });
  return join(folder, name);
}

/** The shell for a package manager. */
export function writeScriptShell(folder: string, copies: Copy[]): string {
  const cases = copies.map(({ written, guarded }) => `${quoted(written)}) exec sh -c ${quoted(guarded)};;`);
  return put(folder, 'script-shell', ['case $2 in', ...cases, 'esac', 'exec sh "$@"']);
}

/** They know a file by what it holds when it is run, so neither a `cd` nor a build can make them run a wrong copy. */
export function writeLaunchers(folder: string, copies: FileCopy[]): void {
  const [ofMake, ofShell]: [string[], string[]] = [[], []];
  for (const [at, { file, written, guarded }] of copies.entries()) {
    const [was, copy] = [join(folder, `written-${at}`), join(folder, `guarded-${at}-${posix.basename(file)}`)];
    writeFileSync(was, written);
    writeFileSync(
      copy,
      isMakefile(file) ? guarded.replace(/\$[({]MAKEFILE_LIST[)}]/g, file) : guarded.replace(OWN_PATH, '${0'),
    );
    // A script that is sourced may only define things, and one on the command line would match its own `pkill -f`.
    const run = quoted(`eval "$(cat ${quoted(copy)})"`);
    const shell = quoted(/^#!(.*)/.exec(written)?.[1] ?? 'sh');
    if (isMakefile(file)) ofMake.push(`cmp -s "$dir/${file}" ${quoted(was)} && exec "$make" -f ${quoted(copy)} "$@"`);
    else ofShell.push(`own=${shell}; cmp -s "$1" ${quoted(was)} && exec \${shell:-$own} -c ${run} "$@"`);
  }
  put(folder, 'make', ['dir=$1 make=$2; shift 2', ...ofMake, 'exec "$make" "$@"']);
  put(folder, 'shell', [
    'shell=$1; shift',
    '[ -n "$shell" ] || [ -x "$1" ] || exec "$@"',
    ...ofShell,
    'exec $shell "$@"',
  ]);
}

const OWN_PATH = /\$\{BASH_SOURCE(\[0\])?(?=[}%#:])/g;

/** Not one that asks in other ways how it was called, or that may be for another shell. */
export const canBeCopied = (script: string): boolean =>
  !/\b(BASH_(SOURCE|LINENO|ARGV)|FUNCNAME|caller)\b/.test(script.replace(OWN_PATH, '')) &&
  /^(?!#!)|^#!.*\b(ba|da)?sh\b/.test(script);

const PASSES_ON = /^(exec|env|cross-env|time|timeout|nice|\w+=.*|\d+[smh]?)$/;

/** The same script, which starts these files through the launchers. */
export function withLaunchers(script: string, files: string[], folder: string): string {
  const splices = placedIn(script).flatMap(({ node, takers }): Splice[] => {
    const all = [node.name, ...node.args].flatMap((word) => (word?.type === 'Word' ? word : []));
    const words = all.slice(
      Math.max(
        0,
        all.findIndex(({ text }) => !PASSES_ON.test(text)),
      ),
    );
    const [program, ...args] = words;
    if (!program || takers.includes(SUBSTITUTION)) return [];
    const through = (name: string, given: string, end: number) => [
      { start: program.pos, end, text: `${quoted(join(folder, name))} ${given} ` },
    ];
    if (posix.basename(program.value) === 'make') {
      const isUsual =
        files.some(isMakefile) && !args.some(({ value }) => /^(-f|--(make)?file|--directory|-C.)/.test(value));
      return isUsual ? through('make', folderOfMake(args.map(({ text }) => text)), program.pos) : [];
    }
    const isShell = SHELL.test(posix.basename(program.value));
    const file = isShell ? args.find(({ text }) => !/^(-[euxo]+|pipefail)$/.test(text)) : program;
    const isCopied = files.some((each) => file && posix.basename(each) === posix.basename(file.value));
    if (!file || !isCopied || !(isShell || file.value.includes('/'))) return [];
    return through('shell', quoted(script.slice(program.pos, file.pos).trim()), file.pos);
  });
  return applySplices(script, splices);
}
