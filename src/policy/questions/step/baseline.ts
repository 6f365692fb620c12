import { listOf } from '../../../base/text.ts';
import { onStep } from '../../context.ts';
import { acceptFailures } from '../../gates/results.ts';
import { accessSchema, failuresSchema } from '../../state/values.ts';
import { firstLine, GRANT, LEAVE, type Leave, nothingMore } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

const fields = {
  /** What becomes known if the user goes on. */
  failures: failuresSchema.optional(),
  /** What the gates seem to have been denied. */
  access: accessSchema.optional(),
};

export const baselineQuestion: QuestionKind<'baseline', 'grant' | 'retry' | 'continue' | Leave, typeof fields> = {
  name: 'baseline',
  fields,
  title: 'The project fails before any work',
  holds: 'job',
  recheckedBy: 'run-or-beat',
  options: {
    grant: GRANT,
    retry: { label: 'Check again', apply: nothingMore },
    continue: {
      label: 'Start anyway',
      apply: onStep(({ job, state }, { question }) => {
        job.baseline = 'waived';
        acceptFailures(state, question.failures ?? []);
      }),
    },
    ...LEAVE,
  },
  record(question) {
    const tests = question.failures?.flatMap(({ tests }) => tests) ?? [];
    return tests.length > 0 ? `${firstLine(question)}\nFailing: ${listOf(tests, 100)}.` : firstLine(question);
  },
};
