// A process that serves gates or a worker, such as a dev server. `endRun` with its mark stops it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { runFiles } from './run-files.ts';

// Stdin closes when the engine ends, however it ends. The service then goes too, once its worker has, if it has one.
// The command's status comes on 3.
const SCRIPT = `
{ /bin/sh -c "$1" </dev/null 3>&-; echo $? >&3; } &
exec 3>&-
read -r _
while [ -L "$2" ] && [ ! -e "$3" ] && kill -0 "$(readlink "$2")" 2>/dev/null; do sleep 1; done
trap '' TERM
kill 0
sleep 2
kill -KILL 0`;

export interface ServiceOptions {
  cwd: string;
  env: Record<string, string>;
  mark: string;
  /** Written directly, so that it outlives the engine as a worker's output does. */
  log: string;
  /** The folder of the run that it serves. */
  runFolder?: string;
}

export interface ServiceProcess {
  /** How the command failed. One that exits 0 may have left a daemon, and has not failed. */
  fault?: string;
}

export async function startService(command: string, options: ServiceOptions): Promise<ServiceProcess> {
  const { cwd, env, mark, log, runFolder } = options;
  const worker = runFolder ? [runFiles(runFolder).claim, runFiles(runFolder).exit] : [];
  mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
  const output = openSync(log, 'a', 0o600);
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'pitwall-service', command, ...worker], {
    cwd,
    env: { ...process.env, ...env, PWD: cwd, PITWALL_RUN: mark },
    detached: true,
    stdio: ['pipe', output, output, 'pipe'],
  });
  closeSync(output);
  await once(shell, 'spawn');
  const service: ServiceProcess = {};
  let status = '';
  (shell.stdio[3] as Readable)
    .on('data', (text) => {
      status += text;
    })
    .once('close', () => {
      if (status.trim() !== '0') service.fault = status ? `It exited with ${status.trim()}.` : 'It was killed.';
    });
  return service;
}
