import * as z from 'zod';
import { nothingMore } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

const fields = {
  /** The words after `pitwall`. */
  argv: z.array(z.string()),
};

export const commandQuestion: QuestionKind<'command', 'run' | 'decline', typeof fields> = {
  name: 'command',
  fields,
  title: 'Main proposes a command',
  holds: 'nothing',
  several: true,
  outlivesJob: () => true,
  options: {
    // Whoever gave the answer runs it, as if the user had typed it.
    run: { label: 'Run it', apply: nothingMore },
    decline: { label: 'Do without it', apply: nothingMore },
  },
};
