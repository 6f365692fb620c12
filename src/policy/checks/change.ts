// Something would land, or the user has said that the card needs no change.
import { union } from '../../base/data.ts';
import { listOf, The } from '../../base/text.ts';
import { type StepContext, titleOf } from '../context.ts';
import { asking } from '../questions/ask.ts';
import { emptyChangeQuestion } from '../questions/step/empty-change.ts';
import { lastApproach } from '../stages/send-back.ts';
import type { Check } from './kind.ts';

export const changeCheck: Check<'change'> = {
  name: 'change',
  rank: 50,
  onCandidate(context) {
    if (!lacksChange(context)) return undefined;
    const { step, attempt, config } = context;
    const { role, approach } = lastApproach(context);
    const aside = union(...attempt.setAside.map(({ paths }) => paths));
    const text = [
      `${The(titleOf(config, role))} says that ${step} is done, but nothing would land. It said: ${approach}`,
      ...(aside.length > 0 ? [`Its changes to ${listOf(aside)} were set aside as out of scope.`] : []),
    ].join('\n');
    return asking(emptyChangeQuestion, { role, text }, `${step} has changed nothing, and only you can close it so.`);
  },
  fault: (context) => (lacksChange(context) ? 'nothing has changed' : undefined),
};

const lacksChange = ({ attempt, card }: StepContext): boolean =>
  attempt.candidate.files === 0 && attempt.emptyAccepted !== card.digest;
