import { isErrandId } from '../../policy/state/errand.ts';
import { chainLengths, widthOf } from '../../policy/width.ts';
import type { StoreState } from '../dashboard.ts';

const [FEWEST_STEPS, LATEST_STEPS] = [2, 15];

/** In milliseconds, if each step that is left takes as long as the median of the latest. Nothing while that cannot be told. */
export function timeLeft({ journal, files: { plan, state, config }, status, now }: StoreState): number | undefined {
  const times = journal.stepTimes.slice(-LATEST_STEPS).sort((a, b) => a - b);
  const usual = times[times.length >> 1];
  if (!usual || times.length < FEWEST_STEPS || !journal.caughtUp || status.state !== 'running') return undefined;
  // Nobody can tell when an answer comes.
  if (status.steps.some((step) => step.status === 'waiting')) return undefined;
  const open = chainLengths(plan).size;
  const { cards, rounds } = config.lanes > 1 ? widthOf(plan) : { cards: open, rounds: open };
  const doneSoFar = state.jobs.flatMap(({ id, openedAt }) =>
    isErrandId(id) ? [] : Math.min(now - openedAt, 0.9 * usual),
  );
  const byChain = rounds * usual - Math.max(0, ...doneSoFar);
  const byLanes = (cards * usual - doneSoFar.reduce((sum, ms) => sum + ms, 0)) / config.lanes;
  return cards > 0 ? Math.max(byChain, byLanes) : undefined;
}
