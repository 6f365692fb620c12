import type { Card } from '../../memory/plan.ts';
import type { Job } from '../../memory/state.ts';
import { cardOf, jobOf } from '../../policy/files.ts';
import type { StepStatus } from '../../policy/status.ts';
import type { Change, State } from '../state.ts';

/** A step with all that is known of it. `job` is in flight, or as it was when the step landed. */
export interface Subject {
  step: StepStatus;
  card: Card;
  job?: Job;
  landed?: { commit: string; profile: string; at: number };
}

/** The steps that pass the Board's filter, which matches ID, title and status. */
export function shownSteps({ status, filter }: State): StepStatus[] {
  const words = filter.toLowerCase().split(' ').filter(Boolean);
  if (words.length === 0) return status.steps;
  return status.steps.filter(({ id, title, status }) => {
    const text = `${id} ${title} ${status}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Where the work is, or would go on. */
const liveStep = (steps: readonly StepStatus[]): StepStatus | undefined =>
  steps.find(({ status }) => status === 'active') ??
  steps.find(({ status }) => status === 'waiting') ??
  steps.find(({ status }) => status === 'todo') ??
  steps.at(-1);

export function selectedStep(state: State): StepStatus | undefined {
  const steps = shownSteps(state);
  return steps.find(({ id }) => id === state.step) ?? liveStep(steps);
}

/** The step after the selected one that has a live worker, if the selected one has one too. */
export function nextLiveStep(state: State): string | undefined {
  const live = shownSteps(state).filter(({ id }) => jobOf(state.files.state, id)?.runs.length);
  const at = live.findIndex(({ id }) => id === selectedStep(state)?.id);
  return at < 0 ? undefined : live[at + 1]?.id;
}

export function selected(state: State): Subject | undefined {
  const step = selectedStep(state);
  const card = step && cardOf(state.files.plan, step.id);
  if (!step || !card) return undefined;
  const job = jobOf(state.files.state, step.id);
  if (step.status !== 'done') return { step, card, job };
  const landing = state.history.landings.get(step.id);
  const record = state.evidence.record(step.id, landing?.at);
  return { step, card, job: record?.job ?? job, landed: record ? { ...record, at: record.landedAt } : landing };
}

/** With no step, the selection follows the work again. */
export const selectStep = (step: string | undefined): Change => ({ step, station: undefined, run: undefined });

export const noStep = (state: State): string | false => !selectedStep(state) && 'No step is selected.';
