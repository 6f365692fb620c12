import { plural } from '../base/text.ts';
import type { Action } from './actions.ts';
import type { Files } from './files.ts';

/** Holds back the launches for which a harness has no room. The older job goes first. */
export function withinConcurrency({ state, config }: Files, actions: Action[]): Action[] {
  const taken = state.jobs.flatMap(({ runs }) => runs.map(({ slot }) => slot.harness));
  return actions.map((action) => {
    if (action.type !== 'launch') return action;
    const { step, slot } = action;
    const most = config.concurrency.get(slot.harness);
    if (most !== undefined && taken.filter((harness) => harness === slot.harness).length >= most)
      return {
        step,
        type: 'wait',
        reason: `${step} waits for ${slot.harness}, which may have ${plural(most, 'run')} at once.`,
      };
    taken.push(slot.harness);
    return action;
  });
}
