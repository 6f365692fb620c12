import { onStep } from '../../context.ts';
import { forgetRedGates, resultsOf } from '../../gates/results.ts';
import { firstLine, LEAVE, type Leave } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const gateQuestion: QuestionKind<'gate', 'retry' | 'repair' | Leave> = {
  name: 'gate',
  fields: {},
  title: 'A gate cannot run',
  holds: 'job-not-lane',
  options: {
    retry: {
      label: 'Run it again',
      apply: onStep(({ job }) => {
        forgetRedGates(job);
        for (const attempt of job.attempts) attempt.catchUp = true;
      }),
    },
    repair: {
      label: 'Make it part of the step to fix this',
      apply: onStep(({ job }) => {
        for (const result of job.attempts.flatMap(resultsOf)) if (result.status === 'unusable') result.status = 'red';
      }),
    },
    ...LEAVE,
  },
  record: firstLine,
};
