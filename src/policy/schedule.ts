// Which card opens next, and in which lane.
import type { Config } from '../config/types.ts';
import { type Errand, isErrandId } from '../memory/errands.ts';
import type { Card } from '../memory/plan.ts';
import type { State } from '../memory/state.ts';
import { cardOf, type Files, isFinished, jobOf } from './files.ts';
import { holdingQuestion, holds } from './questions.ts';

const ERRAND_LANES = 3;

/** Errands have lanes of their own above the steps', so that the Human can ask while the work goes on. */
export function freeLane(state: State, config: Config, id = ''): number | undefined {
  const [first, count] = isErrandId(id) ? [config.lanes + 1, ERRAND_LANES] : [1, config.lanes];
  const holders = state.jobs.filter(({ lane }) => lane);
  if (holders.filter((job) => isErrandId(job.id) === isErrandId(id)).length >= count) return undefined;
  return Array.from({ length: count }, (_, at) => first + at).find((lane) => !holders.some((job) => job.lane === lane));
}

/** Turns of the conversation come one at a time, since each builds on the one before. */
export const nextErrand = ({ errands, ...state }: State): Errand | undefined =>
  errands.find(
    (errand) =>
      isErrandId(errand.id) &&
      !errand.paused &&
      !state.jobs.some(({ id }) => id === errand.id) &&
      !state.questions.some(({ step }) => step === errand.id) &&
      (errand.kind !== 'talk' || errand === errands.find(({ kind }) => kind === 'talk')),
  );

export const untilReached = ({ plan, state }: Files): boolean =>
  state.until !== undefined && isFinished(cardOf(plan, state.until)) && !jobOf(state, state.until)?.landing;

export const unmetDependencies = ({ plan, state }: Files, card: Card): string[] =>
  card.dependsOn.filter((id) => !isFinished(cardOf(plan, id)) || jobOf(state, id)?.kind === 'step');

export function nextCard(files: Files): Card | undefined {
  const { plan, state, config } = files;
  // Whatever kept one step from opening would keep the others from it too.
  const cannotOpen = state.questions.some(
    (question) =>
      holds(question) && question.kind !== 'unread' && !isErrandId(question.step) && !jobOf(state, question.step),
  );
  if (state.paused || state.onlyErrands || cannotOpen || untilReached(files) || !freeLane(state, config))
    return undefined;
  const atWork = state.jobs
    .filter(({ id, lane }) => lane && !holdingQuestion(state, id))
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
