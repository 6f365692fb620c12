import * as z from 'zod';
import { assign, union } from '../../../base/data.ts';
import { oneLine } from '../../../base/text.ts';
import { MAIN } from '../../../config/models.ts';
import { onStep, type Situation } from '../../context.ts';
import { forgetRedGates } from '../../gates/results.ts';
import { widenScope } from '../../stages/candidate.ts';
import { LEAVE, type Leave, RELEASE_TESTS, stuckFields } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

const fields = {
  ...stuckFields,
  /** What the worker says that it needs outside its scope. */
  paths: z.array(z.string()).optional(),
};

export const blockedQuestion: QuestionKind<'blocked', 'retry' | 'widen' | 'release' | Leave, typeof fields> = {
  name: 'blocked',
  fields,
  title: '{role} is blocked',
  holds: 'job-not-lane',
  options: {
    retry: {
      label: 'Go on; a note is your answer',
      wantsNote: true,
      isNoteForCard: true,
      apply: onStep((context, { question, note }) => {
        const { job, attempt } = context;
        forgetRedGates(job);
        if (!isAboutMessage(context, question)) attempt.catchUp = true;
        else assign(attempt.message, { text: note, byHuman: note !== undefined, refusals: 1 });
      }),
    },
    widen: {
      label: 'Widen the scope and go on',
      isNoteForCard: true,
      detail: (_, { paths }) => paths?.join(', '),
      when: (_, { paths }) => paths !== undefined,
      apply: onStep((context, { question: { paths = [] }, outcome }) => {
        const { job, attempt } = context;
        if (attempt.wider?.paths.every((path) => paths.includes(path))) widenScope(context);
        job.widened = union(job.widened, paths);
        outcome.covers = paths.join(', ');
      }),
    },
    release: RELEASE_TESTS,
    ...LEAVE,
  },
  noteForWorkers: (situation, question, note) =>
    isAboutMessage(situation, question) ? undefined : `${oneLine(question.whole ?? question.text)} Answer: ${note}`,
};

/** On a step, Main's model only ever writes the commit message. */
const isAboutMessage = ({ kind }: Situation, { role }: { role?: string }): boolean => kind === 'step' && role === MAIN;
