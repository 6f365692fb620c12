// Which card opens next, and in which lane.

import type { Config } from '../config/types.ts';
import type { Card } from '../memory/plan.ts';
import { cardOf, isFinished, isLanding, jobOf, type ProjectState } from './context.ts';
import { type Errand, firstInLine } from './errands/kind.ts';
import type { Job } from './jobs/kind.ts';
import { holdingQuestion, holds } from './questions/table.ts';
import { isErrandId } from './state/errand.ts';
import type { State } from './state/state.ts';

const ERRAND_LANES = 3;

/** Errands have lanes of their own above the steps', so that the Human can ask while the work goes on. */
export function freeLane(state: State, config: Config, id?: string): number | undefined {
  const isErrand = id !== undefined && isErrandId(id);
  const [first, count] = isErrand ? [config.lanes + 1, ERRAND_LANES] : [1, config.lanes];
  const lanesOf = (jobs: Job[]) => jobs.flatMap(({ attempts }) => attempts.flatMap(({ lane }) => lane ?? []));
  const alike = state.jobs.filter((job) => isErrandId(job.id) === isErrand);
  if (lanesOf(alike).length >= count) return undefined;
  const taken = lanesOf(state.jobs);
  return Array.from({ length: count }, (_, at) => first + at).find((lane) => !taken.includes(lane));
}

export const nextErrand = (state: State): Errand | undefined =>
  state.errands.find(
    (errand) =>
      isErrandId(errand.id) &&
      !errand.paused &&
      !jobOf(state, errand.id) &&
      !state.questions.some(({ step }) => step === errand.id) &&
      firstInLine(state, errand) === errand,
  );

export const untilReached = ({ plan, state }: ProjectState): boolean =>
  state.until !== undefined && isFinished(cardOf(plan, state.until)) && !isLanding(jobOf(state, state.until));

export const unmetDependencies = ({ plan, state }: ProjectState, card: Card): string[] =>
  card.dependsOn.filter((id) => !isFinished(cardOf(plan, id)) || jobOf(state, id)?.kind === 'step');

export function nextCard(files: ProjectState): Card | undefined {
  const { plan, state, config } = files;
  // Whatever kept one step from opening would keep the others from it too.
  const cannotOpen = state.questions.some(
    (question) =>
      holds(question) && question.kind !== 'unread' && !isErrandId(question.step) && !jobOf(state, question.step),
  );
  if (state.paused || state.onlyErrands || cannotOpen || untilReached(files) || !freeLane(state, config))
    return undefined;
  const atWork = state.jobs
    .filter(({ id, attempts }) => attempts.some(({ lane }) => lane) && !holdingQuestion(state, id))
    .flatMap(({ id }) => cardOf(plan, id) ?? []);
  return plan.cards.find(
    (card) =>
      card.status === 'open' &&
      !jobOf(state, card.id) &&
      !holdingQuestion(state, card.id) &&
      unmetDependencies(files, card).length === 0 &&
      !atWork.some((other) => mayOverlap(card, other)),
  );
}

/** A glob is judged by the part before its first wildcard, so it errs towards waiting. */
function mayOverlap(a: Card, b: Card): boolean {
  // The slash keeps `part-1` apart from `part-10`.
  const stemOf = (target: string) =>
    target
      .replace(/\/?$/, '/')
      .replace(/^\//, '')
      .replace(/[*?{[].*/, '');
  const stems = ({ targets }: Card) => (targets.length > 0 ? targets.map(stemOf) : ['']);
  return stems(a).some((x) => stems(b).some((y) => x.startsWith(y) || y.startsWith(x)));
}
