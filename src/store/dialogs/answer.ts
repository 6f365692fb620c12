import { MAIN } from '../../config/models.ts';
import type { Question } from '../../memory/state.ts';
import { optionLabel } from '../../policy/options.ts';
import { command } from '../command.ts';
import { headingOf, questionLines, waitOf } from '../parts/question.ts';
import type { Change, State } from '../state.ts';
import { type Option, open } from './dialog.ts';
import { pickSlot } from './slot-picker.ts';

export function answer(state: State, question: Question): Change {
  const options = answersTo(state, question);
  return open({
    title: headingOf(state, question),
    tone: 'warn',
    intro: questionLines(question),
    options: () => options,
    aside: (state) => waitOf(state, question),
    input: { label: 'Note', placeholder: 'optional: type to add your own words' },
    words: { esc: 'later' },
  });
}

export function answersTo({ files }: State, question: Question): Option[] {
  const { id, outage, role = MAIN } = question;
  const answers = question.options.map(
    (option): Option => ({
      ...optionLabel(question, option, files.config),
      run: (dashboard, note) => command(dashboard, 'answer', '--', id, option, ...(note ? [note] : [])),
    }),
  );
  if (!outage) return answers;
  const kind = outage.backup ? 'backup' : 'primary';
  const run: Option['run'] = (dashboard) => dashboard.setState((state) => pickSlot(state, role, kind));
  return [...answers, { label: 'Choose another model…', run }];
}
