import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, existsSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { readEnd, sizeOf } from '../../../base/files/evidence-files.ts';
import { plainText } from '../../../base/text.ts';
import { BoundedLog } from '../../../exec/bounded-log.ts';
import { launch } from '../../../exec/launch.ts';
import { killGroup } from '../../../exec/processes.ts';
import { breachesIn, describeBreach } from '../../forbidden-commands.ts';
import { defineTool, type Workplace } from './tool.ts';

/** How long output is awaited once the program has ended, since a background child may hold it open for ever. */
const DRAIN_MS = 2000;
/** Room for the lines that are added around the output. */
const MARGIN = 500;

export interface Finished {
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
  const child = launch({ argv, cwd, env: place.env, detached: true }, { stdio: ['ignore', 'pipe', 'pipe'] });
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

export const shell = defineTool({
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
