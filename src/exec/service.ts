// A process that serves gates or a worker, such as a dev server. `endRun` with its mark stops it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { type Confine, type LaunchSpec, launch, started } from './launch.ts';

// Stdin closes when the engine ends, however it ends. The service then goes too, once its worker has, if it has one.
// The command's status comes on 3.
const SCRIPT = `
exec >>"$1" 2>&1
claim=$2 exit=$3
shift 3
{ "$@" </dev/null 3>&-; echo $? >&3; } &
exec 3>&-
read -r _
while [ -L "$claim" ] && [ ! -e "$exit" ] && kill -0 "$(readlink "$claim")" 2>/dev/null; do sleep 1; done
trap '' TERM
kill 0
sleep 2
kill -KILL 0`;

export interface ServiceOptions extends Pick<LaunchSpec, 'cwd' | 'env' | 'lane'> {
  confine?: Confine;
  mark: string;
  /** Written directly, so that it outlives the engine as a worker's output does. */
  log: string;
  /** The files that show that the worker it serves has started, and has ended. */
  worker?: { claim: string; exit: string };
}

export interface ServiceProcess {
  /** Its process group, for as long as the shell that leads it lives. */
  group?: number;
  /** How the command failed. One that exits 0 may have left a daemon, and has not failed. */
  fault?: string;
}

export async function startService(command: string, options: ServiceOptions): Promise<ServiceProcess> {
  const { cwd, env, lane, mark, log, worker, confine = (argv) => argv } = options;
  mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
  writeFileSync(log, '', { flag: 'a', mode: 0o600 });
  const files = [log, worker?.claim ?? '', worker?.exit ?? ''];
  const argv = ['/bin/sh', '-c', SCRIPT, 'pitwall-service', ...files, ...confine(['/bin/sh', '-c', command])];
  const shell = launch(
    { argv, cwd, lane, env: { ...env, PITWALL_RUN: mark }, detached: true },
    { stdio: ['pipe', 'ignore', 'ignore', 'pipe'] },
  );
  const service: ServiceProcess = { group: await started(shell) };
  shell.once('exit', () => {
    service.group = undefined;
  });
  let status = '';
  (shell.stdio.at(3) as Readable)
    .on('data', (text) => {
      status += text;
    })
    .once('close', () => {
      if (status.trim() !== '0') service.fault = status ? `It exited with ${status.trim()}.` : 'It was killed.';
    });
  return service;
}
