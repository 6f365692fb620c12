import { lastCall } from '../../base/last-call.ts';
import { commitOfStep } from '../../lanes/history.ts';
import { type Errand, isErrandId } from '../../memory/errands.ts';
import type { Job } from '../../memory/job.ts';
import type { Card } from '../../memory/plan.ts';
import { cardFor, errandOf, type Files, isPaused, jobOf } from '../../policy/files.ts';
import { holdingQuestion } from '../../policy/questions.ts';
import type { Status, StepStatus } from '../../policy/status.ts';
import type { Change, State } from '../state.ts';

/** A step with all that is known of it. `job` is in flight, or as it was when the step landed. */
export interface Subject {
  step: StepStatus;
  card: Card;
  job?: Job;
  errand?: Errand;
  landed?: { commit: string; profile: string; at: number };
}

/** While an errand lasts it is listed above the steps, and is selected and watched like one. */
export const allSteps = ({ status, files }: State): StepStatus[] => withErrands(status, files.plan, files.state);

const withErrands = lastCall(({ errands, steps }: Status, plan: Files['plan'], state: Files['state']) => [
  ...errands.map(({ id }): StepStatus => {
    const waits = holdingQuestion(state, id) && !jobOf(state, id)?.runs.length;
    return { id, title: cardFor({ plan, state }, id)?.title ?? '', status: waits ? 'waiting' : 'active', attempts: 0 };
  }),
  ...steps,
]);

/** Those that pass the Board's filter, which matches ID, title and status. */
export function shownSteps(state: State): StepStatus[] {
  const words = state.filter.toLowerCase().split(' ').filter(Boolean);
  if (words.length === 0) return allSteps(state);
  return allSteps(state).filter(({ id, title, status }) => {
    const text = `${id} ${title} ${status}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Where the work is, or would go on. */
const liveStep = ({ files: { state } }: State, steps: readonly StepStatus[]): StepStatus | undefined =>
  steps.find(({ id, status }) => status === 'active' && !isPaused(state, id)) ??
  steps.find(({ id, status }) => status === 'waiting' && isErrandId(id)) ??
  steps.find(({ status }) => status === 'active') ??
  steps.find(({ status }) => status === 'waiting') ??
  steps.find(({ status }) => status === 'todo') ??
  steps.at(-1);

export function selectedStep(state: State): StepStatus | undefined {
  const steps = shownSteps(state);
  const chosen = steps.find(({ id }) => id === state.step);
  // A run outlives its errand, and keys pressed beside it must not act on another step.
  return chosen ?? (state.view === 'worker' && state.run ? undefined : liveStep(state, steps));
}

export function selected(state: State): Subject | undefined {
  const step = selectedStep(state);
  const card = step && cardFor(state.files, step.id);
  if (!step || !card) return undefined;
  const job = jobOf(state.files.state, step.id);
  if (step.status !== 'done') return { step, card, job, errand: errandOf(state.files.state, step.id) };
  const landing = state.history.landings.get(step.id);
  const record = state.evidence.record(step.id, landing?.at);
  return { step, card, job: record?.job ?? job, landed: record ? { ...record, at: record.landedAt } : landing };
}

/** With no step, the selection follows the work again. */
export const selectStep = (step: string | undefined): Change => ({ step, station: undefined, run: undefined });

export const noStep = (state: State): string | false => !selectedStep(state) && 'No step is selected.';

/** A finished step's commit. Git is asked only if no record names it. */
export const landedCommit = ({ evidence, setup }: State, { step, landed }: Subject): string | undefined =>
  landed?.commit ?? evidence.texts.get(`commit ${step.id}`, () => commitOfStep(setup.project, step.id)).value;
