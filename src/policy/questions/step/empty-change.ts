import { assign } from '../../../base/data.ts';
import { onStep } from '../../context.ts';
import { builderOf } from '../../stages/profile.ts';
import { addFact, sendBack } from '../../stages/send-back.ts';
import { LEAVE, type Leave, WIDEN } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const emptyChangeQuestion: QuestionKind<'empty-change', 'retry' | 'accept' | Leave | 'widen'> = {
  name: 'empty-change',
  fields: {},
  title: 'Nothing has changed',
  holds: 'job-not-lane',
  options: {
    retry: {
      label: 'Send it back to {role}',
      apply: onStep((context) => {
        const why = 'the user sent back an empty change';
        addFact(context, { role: builderOf(context), approach: '', observed: 'No file in scope had changed.', why });
        sendBack(context);
      }),
    },
    accept: {
      label: 'No change is needed; check it as it is',
      apply: onStep(({ attempt, card }) => assign(attempt, { emptyAccepted: card.digest })),
    },
    ...LEAVE,
    widen: WIDEN,
  },
};
