// Graphify's own program, kept to a time limit and to a folder of Pitwall's.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readEnd } from '../base/files/evidence-files.ts';
import { formatDuration, oneLine } from '../base/text.ts';
import { findProgram } from '../exec/find-program.ts';
import { runShell, type ShellOptions } from '../exec/shell.ts';
import type { Workspace } from '../workspace/workspace.ts';

export const PROGRAM = 'graphify';

/** Its help names these. Other programs go by its name, and none of them is let near the code. */
const HALLMARKS = ['graphify-out', 'update <path>', '--no-cluster', '--force', 'explain "X"', 'affected "X"'];
const HELP_BYTES = 256 * 1024;

/** `folder` gets all that it writes. */
type CallOptions = Pick<ShellOptions, 'timeoutMs' | 'signal'> & { folder: string };

const graphFile = (folder: string): string => join(folder, 'graph.json');

/** Without the second, any call may rewrite its plugin in the working folder and its skills in the user's home. */
const graphEnv = (folder: string) => ({ GRAPHIFY_OUT: folder, GRAPHIFY_NO_AUTO_REFRESH: '1' });

export async function identify(options: CallOptions): Promise<{ version: string } | { fault: string }> {
  const { output, fault } = await call(`${PROGRAM} --version && ${PROGRAM} --help`, options.folder, options);
  const version = /^graphify (\d+\.\d+\S*)$/m.exec(output)?.[1];
  if (fault) return { fault };
  return version && HALLMARKS.every((words) => output.includes(words))
    ? { version }
    : { fault: 'The `graphify` on PATH is not the one from the PyPI package graphifyy, or is too old.' };
}

/** Reads the code in `cwd`, with no model. Gives why it could not. `--force` lets the graph shrink with the code. */
async function update(cwd: string, options: CallOptions): Promise<string | undefined> {
  const { fault } = await call(`${PROGRAM} update . --no-cluster --force`, cwd, options);
  return fault ?? (existsSync(graphFile(options.folder)) ? undefined : 'It wrote no graph.');
}

async function call(command: string, cwd: string, { folder, timeoutMs, signal }: CallOptions) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const log = join(folder, 'pitwall.log');
  const shell = { cwd, env: graphEnv(folder), mark: `graph.${randomUUID()}`, log, timeoutMs, signal };
  const { exitCode, timedOut } = await runShell(command, shell);
  const output = readEnd(log, HELP_BYTES);
  if (timedOut) return { output, fault: 'It did not finish in time (limits.graph).' };
  const lastLine = oneLine(output.trim().split('\n').at(-1) ?? '', 200);
  const fault = exitCode === 0 ? undefined : `It exited with ${exitCode ?? 'no status'}. ${lastLine}`.trim();
  return { output, fault };
}

interface LaneGraph {
  /** Keeps a worker's own calls from writing in the lane, even if there is no graph. */
  env: Record<string, string>;
  /** Only if it is of the files now in the lane. */
  file?: string;
}

let isRecognised = false;
/** A program that hangs costs a step its time limit once, and not once for each worker. */
const failedIn = new Map<string, string>();
/** The user hears of the graph once a step. */
const builtIn = new Map<string, string>();

/** Brings the lane's graph up to date, if there is a Graphify that can. Nothing depends on its success. */
export async function refreshGraph(workspace: Workspace, base: string, tree: string): Promise<LaneGraph> {
  const { lane } = workspace;
  const { step, config, report } = workspace.use;
  if (!config.graph || !findProgram(PROGRAM)) return { env: {} };
  const folder = join(lane.home, 'graph');
  const env = graphEnv(folder);
  if (failedIn.get(lane.dir) === step) return { env };
  const began = performance.now();
  const fault = await build(workspace, folder, began + config.limits.graph);
  // Whatever it may have left in the lane would pass for the worker's.
  await lane.reset(base, tree);
  if (!fault) {
    if (builtIn.get(lane.dir) !== step)
      report.notice(`${step} has a code graph from Graphify (${formatDuration(performance.now() - began)}).`);
    builtIn.set(lane.dir, step);
    return { env, file: graphFile(folder) };
  }
  failedIn.set(lane.dir, step);
  report.notice(`${step} goes on without a code graph from Graphify. ${fault}`);
  return { env };
}

async function build({ lane, use }: Workspace, folder: string, deadline: number): Promise<string | undefined> {
  const options = () => ({ folder, signal: use.signal, timeoutMs: Math.max(1, deadline - performance.now()) });
  if (!isRecognised) {
    const identity = await identify(options());
    if ('fault' in identity) return identity.fault;
    isRecognised = true;
  }
  return update(lane.cwd, options());
}
