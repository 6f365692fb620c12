import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import * as z from 'zod';
import type { RunRequest } from '../../runs/request.ts';
import { isInLane, outside } from './paths.ts';
import { outputOrThrow, runProgram } from './program.ts';
import { defineTool } from './tool.ts';

const COMPARING = ['diff', 'log', 'show'];
const READING = [...COMPARING, 'status', 'blame', 'ls-files', 'ls-tree', 'rev-parse', 'merge-base'];

/** `--output` writes a file; `--ext-diff` and `--help` start other programs. Git accepts abbreviations of some. */
const UNSAFE_OPTION = /^--(ou(t(p(ut?)?)?)?(=|$)|ext|help)/;

/** These read a file that they are given. */
const FILE_OPTIONS = [
  ...['--no-index', '--contents', '--ignore-revs-file', '--pathspec-from-file'],
  ...['--exclude-from', '--exclude-per-directory', '--resolve-git-dir'],
];
/** Whole options, though they look like the start of one of those. */
const OTHER_OPTIONS = ['--', '--exclude', '--ignore-rev'];
/** The short ones may follow other letters, unless one of those takes the rest as its value. */
const ORDER_FILE = /^-[^-SGIL]*O/;
const SHORT_FILE_OPTIONS: Record<string, RegExp> = { blame: /^-[^-L]*[SO]/, 'ls-files': /^-[^-x]*X/ };

/** What a read-only role has in place of a shell: no list of shell commands can be trusted not to write. */
export const git = defineTool({
  kind: 'shell',
  description: `Look at changes and history with git: ${READING.join(', ')}. There is no shell, so no pipes or quotes.`,
  input: z.object({ args: z.array(z.string()).min(1).describe('Such as ["diff", "HEAD", "--", "src"].') }),
  detail: ({ args }) => `git ${args.join(' ')}`,
  async run({ args: [command = '', ...rest] }, place) {
    if (!READING.includes(command))
      throw new Error(`Refused: the first argument must be one of ${READING.join(', ')}.`);
    const unsafe = rest.find((arg) => UNSAFE_OPTION.test(arg));
    if (unsafe) throw new Error(`Refused: this role is read-only, and ${unsafe} writes a file or starts a program.`);
    const reading = rest.find((arg) => readsFile(command, arg));
    if (reading) throw new Error(`Refused: ${reading} could read outside your copy of the project. Use read.`);
    const stray = rest.find((arg) => leavesLane(arg, place.request));
    if (stray) throw outside(stray);
    const leaveIndexAlone = ['--no-optional-locks', '-c', 'diff.autoRefreshIndex=false'];
    const ownDiff = COMPARING.includes(command) ? ['--no-ext-diff'] : [];
    return outputOrThrow(await runProgram(['git', ...leaveIndexAlone, command, ...ownDiff, ...rest], place));
  },
});

function readsFile(command: string, arg: string): boolean {
  const [name = ''] = arg.split('=');
  if (!name.startsWith('--')) return (SHORT_FILE_OPTIONS[command] ?? ORDER_FILE).test(arg);
  return !OTHER_OPTIONS.includes(name) && FILE_OPTIONS.some((option) => option.startsWith(name));
}

/** Given such a path, `diff` compares any two files. It is not tidied first, since `..` after a link goes elsewhere. */
function leavesLane(arg: string, request: RunRequest): boolean {
  const path = isAbsolute(arg) ? arg : `${request.cwd}/${arg}`;
  return existsSync(path) && !isInLane(realpathSync.native(path), request);
}
