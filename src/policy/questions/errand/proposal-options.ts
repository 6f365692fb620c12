// What the questions about an errand's proposal have in common.

import { assign, union } from '../../../base/data.ts';
import { UsageError } from '../../../base/errors.ts';
import { cardInAnyCase, errandOf, errandOfKind, type ProjectState } from '../../context.ts';
import type { ErrandOf } from '../../errands/kind.ts';
import { decisionsIn, proposalFaults } from '../../errands/proposal.ts';
import type { Proposal } from '../../state/errand.ts';
import type { State } from '../../state/state.ts';
import { dropping } from '../common-options.ts';
import type { Option } from '../kind.ts';

export const STOP_PLANNING = dropping('Stop planning');

export const SEND_BACK: Option<unknown> = {
  label: 'Send it back; a note says what to change',
  needsNote: 'Say what is to change',
  apply({ state, step }) {
    const errand = errandOf(state, step);
    if (errand && 'sentBack' in errand) assign(errand, { sentBack: true, approved: [] });
  },
};

export const approving = (label: string): Option<{ kind: string }> => ({
  label,
  apply({ state, step }, { question }) {
    const errand = errandOf(state, step);
    if (errand && 'approved' in errand) errand.approved = union(errand.approved, [question.kind]);
  },
});

export const approvingPlan = (label: string): Option<{ kind: 'plan' | 'design' }> => ({
  label,
  apply(situation, { question, outcome }) {
    const errand = errandOfKind(situation.state, situation.step, 'plan');
    outcome.replaced = errand && approvePlan(situation, errand, question.kind);
  },
});

/** The last yes gives the cards that it will overwrite, for the record. Until then the user may edit them. */
function approvePlan(files: ProjectState, errand: ErrandOf<'plan'>, part: 'plan' | 'design'): string | undefined {
  const { proposal } = errand;
  if (!proposal) return undefined;
  const faults = part === 'plan' ? proposalFaults(files, proposal) : [];
  if (faults.length > 0)
    throw new UsageError(
      `The proposal no longer fits the plan. ${faults.join(' ')} Fix it with \`pitwall proposal --edit\`, or send it back.`,
    );
  errand.approved = union(errand.approved, [part]);
  if (decisionsIn(proposal.decisions).length > 0 && !errand.approved.includes('design')) return undefined;
  return proposal.replaces.map((id) => cardInAnyCase(files.plan, id)?.text).join('\n\n') || undefined;
}

export const proposalIn = (state: State, { step }: { step: string }): Proposal | undefined =>
  errandOfKind(state, step, 'plan')?.proposal;
