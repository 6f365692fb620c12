import { formatDuration } from '../../base/format.ts';
import { partsOf } from '../../base/styled/lines.ts';
import { dim } from '../../base/styled/style.ts';
import { holds } from '../../policy/questions.ts';
import { answer, answersTo } from '../dialogs/answer.ts';
import { choose, chosenIndex } from '../navigation.ts';
import { listPane } from '../panes/list.ts';
import { pagePane } from '../panes/page.ts';
import { stacked } from '../panes/pane.ts';
import { MARK } from '../parts/marks.ts';
import { headingOf, questionLines, questionsOf, waitOf, wholeQuestion } from '../parts/question.ts';
import type { State } from '../state.ts';
import type { View } from './view.ts';

export const questions: View = {
  name: 'questions',
  title: 'Questions',
  about: 'everything that waits for you.',
  keys: [
    {
      keys: ['enter'],
      label: 'answer',
      help: 'Answer it, with a note if you like.',
      unless: (state) => !listing(state).question && 'Nothing waits for you.',
      run({ setState }, state) {
        const { question } = listing(state);
        if (question) setState(answer(state, question));
      },
    },
  ],

  layout(state, { width, height }) {
    const { items, selected, question } = listing(state);
    const shown = !state.dialog && height >= 10 && question;
    const top = shown ? Math.min(items.length + 2, Math.floor(height / 2)) : height;
    const list = listPane(
      { id: 'questions', title: 'Questions', width, height: top },
      {
        items,
        selected,
        select: ({ id }) => choose(state, 'questions', id, 'question'),
        draw: (question) => [
          {
            lead: [holds(question) ? MARK.waiting : MARK.todo, ' ', dim(question.id), '  '],
            body: [headingOf(state, question), dim(['  ', partsOf(questionLines(question)[0]).body])],
            end: dim(`for ${formatDuration(state.now - question.askedAt)}`),
          },
        ],
        empty: 'Nothing waits for you. When something does, it rings the bell and shows in the header. Esc goes back.',
      },
    );
    if (!shown) return list;
    const options = answersTo(state, shown).map(({ label, detail }) => ({
      lead: dim('  · '),
      body: [label, detail && dim(['   ', detail])],
    }));
    const lines = [...wholeQuestion(shown), '', dim('Enter lets you choose:'), ...options];
    return stacked(
      list,
      pagePane(
        state,
        { id: 'question', title: shown.id, aside: waitOf(state, shown), width, height: height - top },
        { lines },
      ),
    );
  },
};

function listing(state: State) {
  const items = questionsOf(state);
  const selected = chosenIndex(state, 'questions', items, ({ id }) => id);
  return { items, selected, question: items[selected] };
}
