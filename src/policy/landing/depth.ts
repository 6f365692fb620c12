// How many steps of the queue are checked at once. As with TCP's window, it grows by one and shrinks by a share. It changes a draft.

import type { ProjectState } from '../context.ts';
import { isGreen } from '../gates/results.ts';
import type { GateResult } from '../state/results.ts';

/** A gate that takes this many times its quickest, and this much longer, was short of processors, memory or disk. */
const SLOWDOWN = 2;
const NOISE_MS = 2000;
/** Suites grow, so an old record counts for less and less. */
const AGEING = 1.02;
/** CUBIC's share. With a half, a queue in which one step in eight is red checks too few to keep up. */
const KEPT_AFTER_FAILURE = 0.7;

/** Beyond as many as there are lanes, a step that waits in the queue takes up a lane again. */
export const mostInFlight = ({ config }: ProjectState): number => 2 * config.lanes;

export const depthOf = (files: ProjectState): number =>
  Math.min(files.state.queue.depth ?? files.config.lanes, mostInFlight(files));

/** A step has left without landing, which wasted the checks of those behind it. */
export function shrinkDepth(files: ProjectState): void {
  files.state.queue.depth = Math.max(1, Math.floor(depthOf(files) * KEPT_AFTER_FAILURE));
}

/** A step has landed with these results. */
export function adaptDepth(files: ProjectState, results: GateResult[]): void {
  const { queue } = files.state;
  const wasSlow = results.some(({ command, status, ms }) => {
    const quickest = queue.quickest.find((each) => each.command === command)?.ms ?? ms;
    return status === 'green' && ms > SLOWDOWN * quickest + NOISE_MS;
  });
  queue.depth = Math.max(1, Math.min(depthOf(files) + (wasSlow ? -1 : 1), mostInFlight(files)));
  noteGateTimes(files, results);
}

export function noteGateTimes({ state: { queue }, config }: ProjectState, results: GateResult[]): void {
  if (config.lanes === 1) return;
  queue.quickest = [...new Set([...config.gates, ...config.landGates])].flatMap((command) => {
    const before = queue.quickest.find((each) => each.command === command)?.ms ?? Number.POSITIVE_INFINITY;
    const ms = results.find((result) => result.command === command && isGreen(result))?.ms;
    const quickest = ms === undefined ? before : Math.min(ms, Math.ceil(before * AGEING));
    return Number.isFinite(quickest) ? { command, ms: quickest } : [];
  });
}
