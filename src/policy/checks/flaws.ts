// The candidate holds nothing that must never land, such as a key or a conflict marker.

import { apply } from '../decision.ts';
import { hasBuilderPassed } from '../stages/standing.ts';
import type { Check } from './kind.ts';

export const flawsCheck: Check<'flaws'> = {
  name: 'flaws',
  rank: 20,
  onCandidate(context) {
    const { flaws } = context.attempt.candidate;
    if (flaws.length === 0 || !hasBuilderPassed(context)) return undefined;
    const why = 'the change held something that must not land';
    return apply({ type: 'sent-back', observed: flaws.join('\n'), why }, `${flaws[0]}, so ${context.step} goes back.`);
  },
  fault: ({ attempt }) => attempt.candidate.flaws[0],
};
