import { decisionsIn } from '../../errands/proposal.ts';
import type { QuestionKind } from '../kind.ts';
import { approvingPlan, proposalIn, SEND_BACK, STOP_PLANNING } from './proposal-options.ts';

export const designQuestion: QuestionKind<'design', 'approve' | 'revise' | 'drop'> = {
  name: 'design',
  fields: {},
  title: 'A design is proposed',
  holds: 'job-not-lane',
  options: { approve: approvingPlan('Agree to these decisions'), revise: SEND_BACK, drop: STOP_PLANNING },
  draft: {
    read: (state, question) => proposalIn(state, question)?.decisions,
    save({ state }, question, text) {
      if (text && (!/^#{1,2} /.test(text) || decisionsIn(text).some((each) => !each.text)))
        return 'Each decision is a heading such as "## Store prices in cents" with text below it.';
      const proposal = proposalIn(state, question);
      if (proposal) proposal.decisions = text;
      return undefined;
    },
  },
};
