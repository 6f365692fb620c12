import { assign } from '../../../base/data.ts';
import { onJob } from '../../context.ts';
import { forgetFailures } from '../../stages/send-back.ts';
import { firstLine, LEAVE, type Leave, RELEASE_TESTS, stuckFields } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const limitQuestion: QuestionKind<'limit', 'retry' | 'release' | Leave, typeof stuckFields> = {
  name: 'limit',
  fields: stuckFields,
  title: 'The step keeps failing',
  holds: 'job-not-lane',
  options: {
    retry: {
      label: 'Try again; a note is a hint',
      wantsNote: true,
      // The Human may have mended the machine or the branch, so nothing is taken from before.
      apply: onJob((context) => {
        forgetFailures(context);
        assign(context.attempt, { trials: {}, catchUp: context.kind === 'step' });
      }),
    },
    release: RELEASE_TESTS,
    ...LEAVE,
  },
  record: firstLine,
};
