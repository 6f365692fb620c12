import { lastCall } from '../../base/last-call.ts';
import { type StepHistory, stepHistory } from '../../history/step.ts';
import type { Card } from '../../memory/plan.ts';
import { cardOf, errandOf, isPaused, jobOf, type ProjectState, runsOf } from '../../policy/context.ts';
import type { Errand } from '../../policy/errands/kind.ts';
import { subjectOf } from '../../policy/jobs/find-context.ts';
import type { Job } from '../../policy/jobs/kind.ts';
import { holdingQuestion } from '../../policy/questions/table.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import type { Status, StepStatus } from '../../policy/status.ts';
import type { StoreState } from '../dashboard.ts';
import { isMoving, type Standing } from './condition.ts';
import { entryInReview } from './review.ts';

/** Where a step, a station, an item or a run stands. */
export type Mark = 'passed' | 'failed' | 'sentBack' | 'live' | 'held' | 'waiting' | 'todo' | 'skipped' | 'parked';

/** The station of a step's loop that is no role and can be selected. */
export const GATES = 'the gates';

/** A step with all that is known of it. `job` is in flight, or as it was when the step landed. */
export interface StepDetails {
  step: StepStatus;
  /** Most errands have none. */
  card?: Card;
  job?: Job;
  /** Of a step in flight, it has only the passes that still stand. */
  history: StepHistory;
  errand?: Errand;
  landed?: { commit: string; profile: string; at: number };
}

/** While an errand lasts it is listed above the steps, and is selected and watched like one. */
export const allSteps = ({ status, files }: StoreState): StepStatus[] => withErrands(status, files);

const withErrands = lastCall(({ errands, steps }: Status, files: ProjectState) => [
  ...errands.map(({ id }): StepStatus => {
    const waits = holdingQuestion(files.state, id) && runsOf(jobOf(files.state, id)).length === 0;
    return { id, title: subjectOf(files, id)?.title ?? id, status: waits ? 'waiting' : 'active', attempts: 0 };
  }),
  ...steps,
]);

/** Those that pass the Board's filter, which matches ID, title and status. It holds only there and in what that opened. */
export function shownSteps(state: StoreState): StepStatus[] {
  const words = state.filter.toLowerCase().split(' ').filter(Boolean);
  if (words.length === 0 || (state.trail[0] ?? state).view !== 'board') return allSteps(state);
  return allSteps(state).filter(({ id, title, status }) => {
    const text = `${id} ${title} ${status}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Where the work is, or would go on. */
const liveStep = (
  { files: { state }, status: { moving } }: StoreState,
  steps: readonly StepStatus[],
): StepStatus | undefined =>
  steps.find(({ id, status }) => status === 'active' && moving.includes(id) && !isPaused(state, id)) ??
  steps.find(({ id, status }) => status === 'active' && !isPaused(state, id)) ??
  steps.find(({ id, status }) => status === 'waiting' && isErrandId(id)) ??
  steps.find(({ status }) => status === 'active') ??
  steps.find(({ status }) => status === 'waiting') ??
  steps.find(({ status }) => status === 'todo') ??
  steps.at(-1);

export const selectedStep = lastCall((state: StoreState): StepStatus | undefined => {
  if (state.view === 'review') return allSteps(state).find(({ id }) => id === entryInReview(state)?.id);
  const steps = shownSteps(state);
  const chosen = steps.find(({ id }) => id === state.step);
  // A run outlives its errand, and keys pressed beside it must not act on another step.
  return chosen ?? (state.view === 'worker' && state.run ? undefined : liveStep(state, steps));
});

export const selected = lastCall((state: StoreState): StepDetails | undefined => {
  const { files, record } = state;
  const step = selectedStep(state);
  if (!step) return undefined;
  const card = cardOf(files.plan, step.id);
  const job = record?.job ?? jobOf(files.state, step.id);
  const history = stepHistory(files, card, job);
  if (step.status === 'done') {
    const landed = record && { commit: record.commit, profile: record.profile, at: record.landedAt };
    return { step, card, job, history, landed: landed ?? state.journal.landings.get(step.id) };
  }
  const passes = history.passes.filter(({ stands }) => stands);
  return { step, card, job, history: { ...history, passes }, errand: errandOf(files.state, step.id) };
});

export const noStep = (state: StoreState): string | false => !selectedStep(state) && 'No step is selected.';

export function stepMark(state: Standing, { id, status }: StepStatus): Mark {
  if (status !== 'active') return status === 'done' ? 'passed' : status;
  return runningMark(state, id);
}

/** For work that has begun and not ended. */
export const runningMark = (state: Standing, id: string): Mark => (isMoving(state, id) ? 'live' : 'held');
