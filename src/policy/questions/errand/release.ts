import { assign } from '../../../base/data.ts';
import { errandOf, errandOfKind, onJob } from '../../context.ts';
import { contentsIn } from '../../errands/contents.ts';
import { reopenErrand } from '../../jobs/ending.ts';
import { names } from '../../state/values.ts';
import { dropping } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

const fields = {
  /** The steps in it that the user is told are no longer done. */
  undone: names,
};

export const releaseQuestion: QuestionKind<'release', 'approve' | 'revise' | 'drop' | 'retry', typeof fields> = {
  name: 'release',
  fields,
  title: 'A release is ready',
  holds: 'job-not-lane',
  options: {
    approve: {
      label: 'Make the tag',
      apply({ state, step }, { question }) {
        const release = errandOfKind(state, step, 'release');
        if (release) assign(release, { approved: ['release'], inSpiteOf: question.undone });
      },
    },
    revise: {
      label: 'Have the notes redrafted; a note says how',
      needsNote: 'Say what is to change',
      apply: onJob(({ job, errand }) => {
        const notes = errand?.reports.pop();
        if (notes) job.briefs = [{ role: notes.role, text: notes.text, requirements: [] }];
      }),
    },
    drop: dropping('Do not release'),
    retry: { label: 'Start again from the tip', when: (_, { undone }) => undone.length > 0, apply: reopenErrand },
  },
  isMended: (files, { step, undone }) => contentsIn(files, step).undone.join() !== undone.join(),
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
