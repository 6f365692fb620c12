// Who is in the landing queue, and what each is checked on. Only the first is ever rebased or committed. What the others
// find out counts only if their rebase then gives the very code that they were checked on.

import { lastCall } from '../../base/last-call.ts';
import { type JobContext, type ProjectState, type StepContext, unmetDependencies } from '../context.ts';
import { isGreen, resultsOf, trialResults } from '../gates/results.ts';
import { contextOf } from '../jobs/find-context.ts';
import type { Job, StepJob } from '../jobs/kind.ts';
import { holdingQuestion } from '../questions/table.ts';
import { pendingStages } from '../stages/standing.ts';
import type { Attempt } from '../state/attempt.ts';
import type { Stack } from '../state/queue.ts';
import type { State } from '../state/state.ts';

export interface Place {
  step: string;
  /** From 1. */
  number: number;
  /** Its stack, if that was made from its candidate and from what is ahead now. */
  stack?: Stack;
  /** The stack that its own belongs on. Absent for the branch itself. */
  under?: Stack & { step: string };
  /** The step ahead that has yet to be stacked, or is red. It is not worth checking until that has changed. */
  waitsFor?: string;
}

export const isQueued = (job: Job | undefined): job is StepJob => job?.kind === 'step' && job.queued !== undefined;

export const usesQueue = ({ config, state }: ProjectState): boolean => config.lanes > 1 || state.jobs.some(isQueued);

/** Those that hold a ticket, from the first. */
export const ticketHolders = ({ jobs }: State): StepJob[] =>
  jobs.filter(isQueued).sort((a, b) => (a.queued?.ticket ?? 0) - (b.queued?.ticket ?? 0));

/** Not for a draft, since the answer is remembered. */
export const placeOf = (files: ProjectState, step: string): Place | undefined =>
  placesIn(files.plan, files.state, files.config, files.decisions, files.lostGates, files.sandbox).get(step);

const placesIn = lastCall(
  (
    plan: ProjectState['plan'],
    state: State,
    config: ProjectState['config'],
    decisions: ProjectState['decisions'],
    lostGates: string[],
    sandbox: ProjectState['sandbox'],
  ) => {
    const places = new Map<string, Place>();
    let ahead: Pick<Place, 'under' | 'waitsFor'> = {};
    for (const { id: step, landing, queued, attempts } of ticketHolders(state)) {
      const context = contextOf({ plan, state, config, decisions, lostGates, sandbox }, { step }, 0);
      const stays = landing ? !holdingQuestion(state, step) : context?.kind === 'step' && mayQueue(context);
      if (!stays) continue;
      const [attempt] = attempts;
      const isCurrent = queued?.stack?.of === attempt.candidate.tree && queued.stack.on === ahead.under?.id;
      const stack = isCurrent ? queued.stack : undefined;
      places.set(step, { step, number: places.size + 1, stack, ...ahead });
      // One that conflicts will most likely go back to its builder, so the others are checked without it.
      if (stack?.conflicts.length) continue;
      const results = [...resultsOf(attempt), ...((stack && trialResults(attempt, 'queue', stack.tree)) ?? [])];
      const waitsFor = ahead.waitsFor ?? (stack && results.every(isGreen) ? undefined : step);
      ahead = { under: stack ? { ...stack, step } : ahead.under, waitsFor };
    }
    return places;
  },
);

/** One that needs a worker or the user keeps nobody waiting. */
export function mayQueue(context: StepContext): boolean {
  const { step, job, attempt, state, card } = context;
  const isAlone = job.attempts.length === 1 && !attempt.dropped && attempt.runs.length === 0;
  const isHeld = holdingQuestion(state, step) !== undefined || state.errands.some(({ about }) => about === step);
  const isDue = card.status === 'open' && unmetDependencies(context, card).length === 0;
  const needsWorker = () => pendingStages(context).length > 0 || needsMessage(attempt);
  return attempt.lane !== undefined && isAlone && !isHeld && isDue && !needsWorker();
}

/** A hook has refused the commit message, and nobody has written another yet. */
export const needsMessage = ({ message }: Attempt): boolean => message.refusal !== undefined && !message.text;

/** Whether a check of this tree could still let the step land. */
export function wantsStack(context: JobContext, tree: string): boolean {
  const place = placeOf(context, context.step);
  return place?.stack?.tree === tree && !place.waitsFor;
}
