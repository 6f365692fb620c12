// Every item has evidence, and none of it lies in what was set aside.

import { listOf } from '../../base/text.ts';
import { roleOf, type StepContext } from '../context.ts';
import { apply } from '../decision.ts';
import { notYetProved } from '../gates/results.ts';
import { itemsOf, proverOf } from '../stages/items.ts';
import { rejectEvidence } from '../stages/passing.ts';
import { stagesOf } from '../stages/profile.ts';
import { sendBack } from '../stages/send-back.ts';
import { proofOf } from '../stages/standing.ts';
import type { Handoff } from '../state/results.ts';
import type { Check } from './kind.ts';

export const evidenceCheck: Check<'evidence'> = {
  name: 'evidence',
  rank: 60,
  onCandidate({ attempt }) {
    if (!attempt.wider && !attempt.handoffs.some(citesSetAside)) return undefined;
    return apply({ type: 'scope-settled' }, 'The gates are green without what was set aside.');
  },
  fault(context) {
    const { job, attempt, card } = context;
    const unproved = itemsOf(card, job, attempt).filter((item) => {
      if (item.commands.length > 0) return notYetProved(attempt, item.commands).length > 0;
      const prover = proverOf(item, stagesOf(context), context);
      const proof = prover && proofOf(attempt, card, prover, item.id);
      return !proof || proof.found === 'aside';
    });
    return unproved.length > 0 ? `there is no evidence for ${listOf(unproved.map(({ id }) => id))}` : undefined;
  },
};

/** The gates did without what was set aside, so evidence that points there proves nothing. */
export function onScopeSettled(context: StepContext): void {
  const { attempt } = context;
  attempt.wider = undefined;
  const handoff = attempt.handoffs.find(citesSetAside);
  if (!handoff) return;
  const faults = handoff.evidence
    .filter(({ found }) => found === 'aside')
    .map(({ id, ref }) => ({ id, why: `${ref} was set aside` }));
  sendBack(context, handoff.role);
  rejectEvidence(context, roleOf(context, handoff.role), handoff.summary, faults);
}

const citesSetAside = ({ evidence }: Handoff): boolean => evidence.some(({ found }) => found === 'aside');
