// The shell process around a worker. It outlives the engine, and leaves all that the next one needs in files.
import { mkdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode } from '../../base/errors.ts';
import { readIfThere } from '../../base/files/files.ts';
import { linkStats } from '../../base/files/paths.ts';
import { findProgram } from '../../exec/find-program.ts';
import { launch, type Process, started } from '../../exec/launch.ts';
import { readCommandLine } from '../../exec/process-table.ts';
import { requireAdapter } from '../registry.ts';
import { bounded } from './bounded.ts';
import type { RunRequest } from './request.ts';
import { runFiles } from './run-files.ts';

// Making a link is atomic, so of two wrappers only one goes on. `kill 0` ends the group, and `tail` with it.
const SCRIPT = `
claim=$1 stdin=$2 stdout=$3 stderr=$4 exit=$5 feed=$6 program=$7
shift 7
ln -s $$ "$claim" || exit
work() {
  if command -v "$program" >/dev/null
  then (exec "$@" >>"$stdout" 2>>"$stderr"); echo $? >"$exit"
  else echo "missing $program" >"$exit"
  fi
  kill 0
}
if [ "$feed" = follow ]
then tail -c +1 -f "$stdin" | work "$@"
else work "$@" <"$stdin"
fi`;

const NOBODY = 0;

const wrapperName = (id: string): string => `pitwall-run:${id}:`;

/** The process is in an object, since awaiting it would wait for its end. */
export async function startWrapper(dir: string, request: RunRequest): Promise<{ wrapper: Process }> {
  const adapter = requireAdapter(request.slot, request.own);
  const { argv, env, files = {} } = adapter.launch(request, dir);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const { claim, stdin, stdout, stderr, exit } = runFiles(dir);
  const feed = adapter.steerable ? 'follow' : 'once';
  // The user's harness may be installed in the checkout, where the lane's PATH does not lead.
  const [name = '', ...args] = argv;
  const program = (!name.includes('/') && findProgram(name)) || name;
  const inBounds = bounded(request, adapter.needs(request), [program, ...args]);
  const shell = ['/bin/sh', '-c', SCRIPT, wrapperName(request.id), claim, stdin, stdout, stderr, exit, feed, program];
  const variables = { ...request.env, ...env, PITWALL_RUN: request.id };
  const wrapper = launch(
    { argv: [...shell, ...inBounds.argv], cwd: request.cwd, lane: inBounds.lane, env: variables, detached: true },
    { stdio: 'ignore' },
  );
  await started(wrapper);
  wrapper.unref();
  return { wrapper };
}

export interface Claim {
  pid: number;
  at: number;
}

export function readClaim(dir: string): Claim | undefined {
  const { claim } = runFiles(dir);
  const link = linkStats(claim);
  return link && { pid: Number(readlinkSync(claim)), at: link.mtimeMs };
}

/** Makes sure that a run which has not started never will. */
export function forbidStart(dir: string): void {
  try {
    symlinkSync(String(NOBODY), runFiles(dir).claim);
  } catch (error) {
    if (!hasCode(error, 'EEXIST', 'ENOENT')) throw error;
  }
}

/** The wrapper is known by its name as well as its PID, which another process may have by now. */
export const isWrapper = (pid: number, id: string): boolean =>
  pid !== NOBODY && readCommandLine(pid).includes(wrapperName(id));

export type Exit = { code: number } | { missing: string };

export function readExit(dir: string): Exit | undefined {
  const [, code, missing] = readIfThere(runFiles(dir).exit)?.match(/^(?:(\d+)|missing (.*))\n$/s) ?? [];
  if (code !== undefined) return { code: Number(code) };
  return missing === undefined ? undefined : { missing };
}
