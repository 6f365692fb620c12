// Which card opens next, and in which lane.
import type { Config } from '../config/types.ts';
import type { Card } from '../memory/plan.ts';
import type { State } from '../memory/state.ts';
import { cardOf, type Files, isFinished, jobOf } from './files.ts';
import { holds } from './questions.ts';

export function freeLane(state: State, config: Config): number | undefined {
  const taken = state.jobs.flatMap(({ lane }) => lane ?? []);
  if (taken.length >= config.lanes) return undefined;
  return Array.from({ length: config.lanes }, (_, index) => index + 1).find((lane) => !taken.includes(lane));
}

export const untilReached = ({ plan, state }: Files): boolean =>
  state.until !== undefined && isFinished(cardOf(plan, state.until)) && !jobOf(state, state.until)?.landing;

export const unmetDependencies = ({ plan, state }: Files, card: Card): string[] =>
  card.dependsOn.filter((id) => !isFinished(cardOf(plan, id)) || jobOf(state, id)?.kind === 'step');

export function nextCard(files: Files): Card | undefined {
  const { plan, state, config } = files;
  // Whatever kept one step from opening would keep the others from it too.
  const cannotOpen = state.questions.some((question) => holds(question) && !jobOf(state, question.step));
  if (state.paused || cannotOpen || untilReached(files) || !freeLane(state, config)) return undefined;
  const inLanes = state.jobs.flatMap((job) => (job.lane ? (cardOf(plan, job.id) ?? []) : []));
  return plan.cards.find(
    (card) =>
      card.status === 'open' &&
      !jobOf(state, card.id) &&
      unmetDependencies(files, card).length === 0 &&
      !inLanes.some((other) => mayOverlap(card, other)),
  );
}

/** Judged by the part of each target before its first wildcard, so it errs towards waiting. */
function mayOverlap(a: Card, b: Card): boolean {
  const stems = ({ targets }: Card) =>
    (targets.length > 0 ? targets : ['']).map((target) => target.replace(/[*?{[].*/, ''));
  return stems(a).some((x) => stems(b).some((y) => x.startsWith(y) || y.startsWith(x)));
}
