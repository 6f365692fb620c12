// What joining the queue, moving up in it and leaving it do to a draft of the state.

import { without } from '../../base/data.ts';
import { checkNamed } from '../checks/kind.ts';
import { jobOf, type ProjectState, type StepContext } from '../context.ts';
import type { EventOf } from '../events.ts';
import { resultsOf, trialResults } from '../gates/results.ts';
import type { Job, StepJob } from '../jobs/kind.ts';
import type { GateResult } from '../state/results.ts';
import type { State } from '../state/state.ts';
import { adaptDepth, shrinkDepth } from './depth.ts';
import { isQueued, ticketHolders } from './queue.ts';

const MAX_RECHECKS = 5;

export function onQueued({ state, job }: StepContext): void {
  job.queued ??= { ticket: (ticketHolders(state).at(-1)?.queued?.ticket ?? 0) + 1 };
  job.gaveUpLane = true;
}

export function onStacked({ state, job }: StepContext, { stack }: EventOf<'stacked'>): void {
  // Some may have landed while it was made.
  if (job.queued) job.queued.stack = { ...stack, steps: stack.steps.filter((id) => isQueued(jobOf(state, id))) };
}

export function onDequeued(files: ProjectState, job: Job, why: string): void {
  if (job.kind !== 'step' || !job.queued) return;
  if (!job.queued.stack?.conflicts.length) shrinkDepth(files);
  job.queued = undefined;
  job.attempts[0].trials.queue = undefined;
  recheckBehind(files.state, job, `${job.id} left the queue, since ${why}`);
}

/** The first in the queue is now on the branch's tip. If that gave the code of its stack, it has been checked already. */
export function onCaughtUp(context: StepContext, { base, conflicts, isAsStacked }: EventOf<'rebased'>): void {
  const { state, job, attempt } = context;
  const { queued } = job;
  if (!queued || conflicts.length > 0) return;
  const { tree } = attempt.candidate;
  const { stack } = queued;
  const kept = isAsStacked && !stack?.conflicts.length ? stack : undefined;
  const results = (kept && trialResults(attempt, 'queue', kept.tree)?.filter((each) => stillHolds(state, each))) ?? [];
  if (results.length > 0) checkNamed('gates').judge?.(context, { type: 'tried', check: 'gates', tree, results });
  attempt.trials.queue = undefined;
  queued.stack = { id: kept?.id ?? tree, of: tree, base, tree, steps: [], conflicts: [] };
  if (!stack || kept) return;
  const why = stack.base === base ? `${job.id} changed` : `${job.branch} moved`;
  recheckBehind(state, job, why);
  if (!stack.on && stack.base !== base) addRecheck(job, why);
}

/** Those behind were checked on the same plan, and would each find that out only in its turn. */
export function onProofOutdated({ state, job, attempt }: StepContext): void {
  attempt.trials.gates = undefined;
  recheckBehind(state, job, 'the plan or the decisions changed');
  for (const { queued, attempts } of ticketHolders(state)) if (!queued?.stack) attempts[0].trials.queue = undefined;
}

/** A step ahead may have mended a known failure since, which is then excused no longer. */
function stillHolds({ known }: State, { command, status, failing = [] }: GateResult): boolean {
  const excused = known.find((each) => each.command === command)?.tests ?? [];
  return status !== 'known' || without(failing, ...excused).length === 0;
}

/** What lay on the step now lies on the branch. */
export function onLandedFromQueue(files: ProjectState, job: StepJob): void {
  if (!job.queued) return;
  const id = job.queued.stack?.id;
  for (const { stack } of ticketHolders(files.state).flatMap(({ queued }) => queued ?? [])) {
    if (!stack) continue;
    if (stack.on === id) stack.on = undefined;
    stack.steps = without(stack.steps, job.id);
  }
  adaptDepth(files, resultsOf(job.attempts[0]));
}

function recheckBehind(state: State, { id }: StepJob, why: string): void {
  for (const other of ticketHolders(state)) {
    if (!other.queued?.stack?.steps.includes(id)) continue;
    other.queued.stack = undefined;
    addRecheck(other, why);
  }
}

function addRecheck(job: StepJob, why: string): void {
  job.rechecks = [...job.rechecks, why].slice(-MAX_RECHECKS);
}
