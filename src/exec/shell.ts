import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { BoundedLog } from './bounded-log.ts';
import { type Confine, type LaunchSpec, launch } from './launch.ts';
import { endRun, killGroup } from './processes.ts';

// `cat` gives the command a real pipe: `> /dev/stderr` fails on Node's sockets, and would empty a file.
// Only the command is marked, so `cat` outlasts the clean-up and passes on the last words. The status comes on 3.
// Both ignore TERM from their birth, since the command may end its own group at once, as `trap 'kill 0' EXIT` does.
const SCRIPT = `
trap '' TERM
{ (trap - TERM; export PITWALL_RUN="$1"; shift; exec "$@" 2>&1 3>&-); echo $? >&3; } | cat 3>&-`;
const DRAIN_MS = 2000;

export interface ShellOptions extends Pick<LaunchSpec, 'env' | 'lane'> {
  cwd: string;
  confine?: Confine;
  mark: string;
  log: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface ShellResult {
  /** Absent if it timed out or could not be started. */
  exitCode: number | undefined;
  timedOut: boolean;
  ms: number;
}

/** Runs a gate or a setup command, and ends all that it started. Rejects if `signal` aborts. */
export async function runShell(command: string, options: ShellOptions): Promise<ShellResult> {
  const { cwd, env, lane, mark, timeoutMs, signal, confine = (argv) => argv } = options;
  signal?.throwIfAborted();
  const log = new BoundedLog(options.log);
  const began = performance.now();
  const argv = ['/bin/sh', '-c', SCRIPT, 'pitwall-shell', mark, ...confine(['/bin/sh', '-c', command])];
  const shell = launch(
    { argv, cwd, lane, env: { ...env, PITWALL_RUN: undefined }, detached: true },
    { stdio: ['ignore', 'pipe', 'ignore', 'pipe'] },
  );
  if (shell.pid === undefined) {
    log.write(`Could not start a shell in ${cwd}: ${(await shell).originalMessage}\n`);
    log.close();
    return { exitCode: undefined, timedOut: false, ms: 0 };
  }

  const output = shell.stdout as Readable;
  const drained = new Promise((resolve) => output.once('close', resolve));
  output.setEncoding('utf8').on('data', (text: string) => log.write(text));
  const ending = await waitForEnd(shell.stdio.at(3) as Readable, timeoutMs, signal);
  const ms = Math.round(performance.now() - began);

  await endRun(mark);
  await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })]);
  // Whatever dropped the mark is still in the group.
  await killGroup(shell.pid);
  await drained;
  log.close();
  signal?.throwIfAborted();
  return { ...ending, ms };
}

function waitForEnd(status: Readable, timeoutMs: number, signal?: AbortSignal): Promise<Omit<ShellResult, 'ms'>> {
  return new Promise((resolve) => {
    const end = (exitCode?: number, timedOut = false) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cutShort);
      resolve({ exitCode, timedOut });
    };
    const cutShort = () => end();
    // A longer delay would overflow, and fire at once.
    const timer = setTimeout(() => end(undefined, true), Math.min(timeoutMs, 2 ** 31 - 1));
    signal?.addEventListener('abort', cutShort);
    status.once('data', (code) => end(Number(String(code)))).once('close', cutShort);
  });
}
