import { assign } from '../../../base/data.ts';
import { oneLine } from '../../../base/text.ts';
import { MAIN } from '../../../config/models.ts';
import { onStep, type Situation } from '../../context.ts';
import { LEAVE, type Leave, RELEASE_TESTS, stuckFields } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const blockedQuestion: QuestionKind<'blocked', 'retry' | 'release' | Leave, typeof stuckFields> = {
  name: 'blocked',
  fields: stuckFields,
  title: '{role} is blocked',
  holds: 'job-not-lane',
  options: {
    retry: {
      label: 'Go on; a note is your answer',
      wantsNote: true,
      apply: onStep((context, { question, note }) => {
        const { attempt } = context;
        if (!isAboutMessage(context, question)) attempt.catchUp = true;
        else assign(attempt.message, { text: note, byHuman: note !== undefined, refusals: 1 });
      }),
    },
    release: RELEASE_TESTS,
    ...LEAVE,
  },
  noteForWorkers: (situation, question, note) =>
    isAboutMessage(situation, question) ? undefined : `${oneLine(question.text, 300)} Answer: ${note}`,
};

/** On a step, Main's model only ever writes the commit message. */
const isAboutMessage = ({ kind }: Situation, { role }: { role?: string }): boolean => kind === 'step' && role === MAIN;
