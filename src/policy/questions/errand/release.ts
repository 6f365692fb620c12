import { errandOf, onJob } from '../../context.ts';
import { dropping } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';
import { approving } from './proposal-options.ts';

export const releaseQuestion: QuestionKind<'release', 'approve' | 'revise' | 'drop'> = {
  name: 'release',
  fields: {},
  title: 'A release is ready',
  holds: 'job-not-lane',
  options: {
    approve: approving('Make the tag'),
    revise: {
      label: 'Have the notes redrafted; a note says how',
      needsNote: 'Say what is to change',
      apply: onJob(({ job, errand }) => {
        const notes = errand?.reports.pop();
        if (notes) job.briefs = [{ role: notes.role, text: notes.text, requirements: [] }];
      }),
    },
    drop: dropping('Do not release'),
  },
  draft: {
    read: (state, { step }) => errandOf(state, step)?.reports.at(-1)?.text,
    save({ state }, { step }, text) {
      const notes = errandOf(state, step)?.reports.at(-1);
      if (!text) return 'The notes are empty.';
      if (notes) notes.text = text;
      return undefined;
    },
  },
};
