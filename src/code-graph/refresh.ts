import { join } from 'node:path';
import { formatDuration } from '../base/format.ts';
import { findProgram } from '../exec/find-program.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { graphEnv, graphFile, identify, PROGRAM, update } from './graphify.ts';

export interface LaneGraph {
  /** Keeps a worker's own calls from writing in the lane, even if there is no graph. */
  env: Record<string, string>;
  /** Only if it is of the files now in the lane. */
  file?: string;
}

let isRecognised = false;
/** A program that hangs costs a step its time limit once, and not once for each worker. */
const failedIn = new Map<string, string>();
/** The Human hears of the graph once a step. */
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
