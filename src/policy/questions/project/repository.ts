import * as z from 'zod';
import { assign } from '../../../base/data.ts';
import { list } from '../../state/values.ts';
import { nothingMore } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

const fields = {
  /** What the settings were before the run. No value means that the key was not set. */
  settings: list(z.object({ key: z.string(), value: z.string().optional(), global: z.boolean().optional() })),
};

export const repositoryQuestion: QuestionKind<'repository', 'restore' | 'keep', typeof fields> = {
  name: 'repository',
  fields,
  title: 'Git settings changed',
  holds: 'job',
  options: {
    restore: {
      label: 'Restore them',
      apply: (_, { question, outcome }) => assign(outcome, { gitSettings: question.settings }),
    },
    keep: { label: 'Keep them as they are now', apply: nothingMore },
  },
};
