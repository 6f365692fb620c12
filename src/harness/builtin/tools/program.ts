import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { readEnd, sizeOf } from '../../../base/files/evidence-files.ts';
import { plainText } from '../../../base/text.ts';
import { BoundedLog } from '../../../exec/bounded-log.ts';
import { launchProcess } from '../../../exec/launch.ts';
import { killGroup } from '../../../exec/processes.ts';
import type { RunRequest } from '../../adapter.ts';
import { breachesIn, describeBreach } from '../../forbidden-commands.ts';
import { defineTool, isInLane, outside, type Workplace } from './tool.ts';

/** How long output is awaited once the program has ended, since a background child may hold it open for ever. */
const DRAIN_MS = 2000;
/** Room for the lines that are added around the output. */
const MARGIN = 500;

interface Finished {
  /** Within the workplace's limit. */
  output: string;
  /** Absent if it was ended by a signal. */
  code?: number;
  /** How it ended, if not with exit code 0. */
  fault?: string;
}

/**
 * Runs a program with no stdin. Its output goes to a file, which is kept if the model cannot be given all of it.
 * What it leaves in the background stays for later calls, and is ended with the run.
 */
export async function runProgram(
  argv: string[],
  place: Workplace,
  { cwd = place.request.cwd, seconds = 120 } = {},
): Promise<Finished> {
  // In a sandbox the run's folder cannot be written, and the temporary one is the run's own.
  const path = join(place.request.sandbox ? tmpdir() : place.runDir, `output-${randomUUID().slice(0, 8)}.log`);
  const log = new BoundedLog(path);
  const child = launchProcess({ argv, cwd, env: place.env, detached: true }, { stdio: ['ignore', 'pipe', 'pipe'] });
  const keep = (piece: string) => log.write(piece);
  const streams = [child.stdout, child.stderr].map((stream) => stream?.setEncoding('utf8').on('data', keep));
  const closed = new Promise((resolve) => child.once('close', resolve));

  let fault: string | undefined;
  let killing: Promise<void> | undefined;
  const timer = setTimeout(() => {
    fault = `Ended after its limit of ${seconds} s.`;
    if (child.pid) killing = killGroup(child.pid);
  }, seconds * 1000);
  const [code, signal] = await once(child, 'exit').finally(() => clearTimeout(timer));
  await killing;
  if (code !== 0) fault ??= signal ? `Ended by ${signal}.` : `Exit code ${code}.`;

  await Promise.race([closed, delay(DRAIN_MS)]);
  // The streams keep flowing, so that a server in the background neither blocks nor dies on its next write.
  for (const stream of streams) stream?.off('data', keep);
  log.close();
  const output = plainText(await boundedText(path, place.outputLimit() - MARGIN)).trimEnd();
  return { output, code: code ?? undefined, fault };
}

/** The output, thrown together with the fault if there is one. */
export function outputOrThrow({ output, fault }: Finished): string {
  if (fault) throw new Error([output, fault].filter(Boolean).join('\n'));
  return output || '(no output)';
}

async function boundedText(path: string, limit: number): Promise<string> {
  const bytes = sizeOf(path);
  if (bytes <= limit) {
    const whole = readFileSync(path, 'utf8');
    rmSync(path);
    return whole;
  }
  const head = Math.floor(limit / 3);
  const gap = `[… ${bytes - limit} bytes left out. To see them, read or search ${path} …]`;
  return [await text(createReadStream(path, { end: head - 1 })), gap, readEnd(path, limit - head)].join('\n');
}

const DEFAULT_SECONDS = 300;
/** Under the default `limits.idle`, since the worker says nothing while a command runs. */
const MAX_SECONDS = 900;

const TIMEOUT_HELP = `Seconds: ${DEFAULT_SECONDS} by default, ${MAX_SECONDS} at most.`;

export const shellTool = defineTool({
  kind: 'shell',
  description:
    'Run a command in a fresh shell in the working folder, with no stdin. Long output is cut in the middle and saved ' +
    'whole to a file. Start a server with & and send its output to a file outside the project.',
  input: z.object({
    command: z.string().min(1),
    timeout: z.number().positive().optional().describe(TIMEOUT_HELP),
  }),
  detail: ({ command }) => command,
  async run({ command, timeout = DEFAULT_SECONDS }, place) {
    const [breach] = breachesIn(command, place.request.conventions);
    if (breach) throw new Error(`Refused, and nothing was run. ${describeBreach(breach)}`);
    // One stream keeps errors in their place, and `cat` makes it a real pipe, which `> /dev/stderr` needs.
    const argv = existsSync('/bin/bash')
      ? ['/bin/bash', '-c', `exec > >(exec cat) 2>&1; ${command}`]
      : ['/bin/sh', '-c', `exec 2>&1; ${command}`];
    return outputOrThrow(await runProgram(argv, place, { seconds: Math.min(timeout, MAX_SECONDS) }));
  },
});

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
export const gitTool = defineTool({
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
