import { assign } from '../../../base/data.ts';
import { proposalFaults, readCards, replacedBy, sideEffectsOf, unsetOf } from '../../errands/proposal.ts';
import { seenIn } from '../../errands/unseen-cards.ts';
import type { QuestionKind } from '../kind.ts';
import { approvingPlan, proposalIn, SEND_BACK, STOP_PLANNING } from './proposal-options.ts';

export const planQuestion: QuestionKind<'plan', 'approve' | 'revise' | 'drop'> = {
  name: 'plan',
  fields: {},
  title: 'A plan is proposed',
  holds: 'job-not-lane',
  options: {
    approve: approvingPlan('Agree to these cards and their commands'),
    revise: SEND_BACK,
    drop: STOP_PLANNING,
  },
  draft: {
    read: (state, question) => proposalIn(state, question)?.cards,
    save(files, question, text) {
      const proposal = proposalIn(files.state, question);
      if (!proposal) return undefined;
      const { cards } = readCards(files.plan, text);
      // The user is the author only of the cards that they bring in.
      const before = readCards(files.plan, proposal.cards).cards.map(({ id }) => id);
      const own = Object.entries(seenIn(files.plan)).filter(([id]) => !before.includes(id));
      const replaces = replacedBy(files.plan, cards).filter(
        (id) => !before.includes(id) || proposal.replaces.includes(id),
      );
      const seen = proposal.seen && {
        ...Object.fromEntries(own.filter(([id]) => replaces.includes(id))),
        ...proposal.seen,
      };
      assign(proposal, { cards: text, replaces, seen });
      question.text = `Your edit of the proposal: ${proposal.summary}`;
      const faults = proposalFaults(files, proposal);
      if (faults.length > 0) return faults.join('\n');
      return cards.length > 0 ? undefined : 'It must have a card, under a heading such as "## S1 — What to build".';
    },
  },
  document({ state, config }, question) {
    const proposal = proposalIn(state, question);
    if (!proposal) return undefined;
    const sideEffects = sideEffectsOf({ ...proposal, ...unsetOf(config, proposal) });
    return [...sideEffects, '', proposal.cards].join('\n').trim();
  },
};
