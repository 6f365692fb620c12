import type { Spent } from '../memory/state.ts';
import { budgetReached } from './budget.ts';
import { isLeaving } from './decide.ts';
import { type Files, jobOf, workOf } from './files.ts';

/** Whether a running worker that has spent `live` so far is to be ended. */
export function shouldStop(files: Files, step: string, runId: string, live: Spent, now: number): boolean {
  const job = jobOf(files.state, step);
  const run = job?.runs.find(({ id }) => id === runId);
  if (!job || !run || run.stop || job.dropped) return true;
  const work = workOf(files, step, now);
  return work !== undefined && (isLeaving(work) || budgetReached(work, live) !== undefined);
}
