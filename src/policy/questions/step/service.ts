import { onJob, onStep } from '../../context.ts';
import { forgetRedGates } from '../../gates/results.ts';
import { reopenErrand } from '../../jobs/ending.ts';
import { addFact, lastApproach, sendBack } from '../../stages/send-back.ts';
import { firstLine, LEAVE, type Leave } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const serviceQuestion: QuestionKind<'service', 'retry' | 'repair' | Leave> = {
  name: 'service',
  fields: {},
  title: 'A service is not ready',
  holds: 'job-not-lane',
  recheckedBy: 'run-or-beat',
  options: {
    // The user may have committed the mend.
    retry: {
      label: 'Start it again',
      apply: onJob((context) => {
        forgetRedGates(context.job);
        if (context.kind === 'errand') reopenErrand(context);
        else context.attempt.catchUp = context.kind === 'step';
      }),
    },
    repair: {
      label: 'Make it part of the step to fix this',
      when: ({ kind }) => kind === 'step',
      apply: onStep((context, { question }) => {
        const why = 'the user made it part of the step to fix a service';
        addFact(context, { ...lastApproach(context), observed: question.text, why });
        sendBack(context);
      }),
    },
    ...LEAVE,
  },
  record: firstLine,
};
