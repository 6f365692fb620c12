import { assign } from '../../../base/data.ts';
import { oneLine } from '../../../base/text.ts';
import { errandOfKind } from '../../context.ts';
import { dropping, nothingMore } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const tagQuestion: QuestionKind<'tag', 'rename' | 'retry' | 'drop'> = {
  name: 'tag',
  fields: {},
  title: 'The tag cannot be made',
  holds: 'job-not-lane',
  options: {
    rename: {
      label: 'Use the name in the note',
      needsNote: 'Give the new name',
      apply({ state, step }, { note = '' }) {
        const release = errandOfKind(state, step, 'release');
        // The notes may hold the old name, so the user sees them again.
        if (release) assign(release, { text: oneLine(note), approved: [] });
      },
    },
    retry: { label: 'The name is free again', apply: nothingMore },
    drop: dropping('Do not release'),
  },
  noteForWorkers: () => undefined,
};
