import { fit, partsOf, widest } from '../../src/base/styled/lines.ts';
import { dim } from '../../src/base/styled/style.ts';
import { formatDuration } from '../../src/base/text.ts';
import type { PutQuestion } from '../../src/policy/questions/options.ts';
import { holds } from '../../src/policy/questions/table.ts';
import { putQuestion } from '../../src/store/actions/run-command.ts';
import type { StoreState } from '../../src/store/dashboard.ts';
import { meanwhile, openQuestions, questionHeading } from '../../src/store/selectors/questions.ts';
import { choose, chosenIn } from '../../src/store/slices/navigation.ts';
import { questionLines, useAnswers, wholeQuestion } from '../dialogs/Answer.tsx';
import { useDashboard, useKeyFor, useSize, useStoreApi } from '../hooks/index.ts';
import { List, MARK, ScrollText } from '../ui/index.ts';
import type { View } from './view.ts';

const EXCERPT_FROM = 110;

const chosenQuestion = (state: StoreState) => chosenIn(state, 'questions', openQuestions(state));

export const questions: View = {
  name: 'questions',
  title: 'Questions',
  about: 'everything that waits for you.',
  keys: [
    {
      action: 'open',
      keys: ['enter'],
      label: 'answer',
      help: 'Answer it, with a note if you like.',
      unless: (state) => !chosenQuestion(state) && 'Nothing waits for you.',
      run({ setState }, state) {
        const question = chosenQuestion(state);
        if (question) setState(putQuestion(question));
      },
    },
  ],
  Component: Questions,
};

function Questions() {
  const { setState } = useStoreApi();
  const { width, height } = useSize();
  const chosen = useDashboard(chosenQuestion);
  const hasDialog = useDashboard(({ dialog }) => dialog !== undefined);
  const items = useDashboard((state) =>
    openQuestions(state).map((question) => ({
      question,
      heading: questionHeading(state, question),
      waited: formatDuration(state.now - question.askedAt),
    })),
  );
  const backKey = useKeyFor('back');
  const previewed = !hasDialog && height >= 10 && chosen;
  const top = previewed ? Math.min(items.length + 2, Math.floor(height / 2)) : height;
  return (
    <>
      <List
        name="questions"
        title="Questions"
        height={top}
        items={items}
        selected={items.findIndex(({ question }) => question.id === chosen?.id)}
        onSelect={({ question }) => setState(choose('questions', question.id))}
        empty={`Nothing waits for you. When something does, it rings the bell and shows in the header. ${backKey} goes back.`}
        row={({ question, heading, waited }) => ({
          lead: [holds(question) ? MARK.waiting : MARK.todo, ' ', dim(question.id), '  '],
          body: [heading, width >= EXCERPT_FROM && dim(['  ', partsOf(questionLines(question)[0]).body])],
          end: dim(`for ${waited}`),
        })}
      />
      {previewed && <Preview question={previewed} height={height - top} />}
    </>
  );
}

function Preview({ question, height }: { question: PutQuestion; height: number }) {
  const aside = useDashboard((state) => meanwhile(state, question));
  const answers = useAnswers(question);
  const labelWidth = widest(answers.map(({ label, detail }) => !!detail && label));
  const options = answers.map(({ label, detail }) => ({
    lead: dim('  · '),
    body: detail ? [fit(label, labelWidth), dim(['   ', detail])] : label,
  }));
  const lines = [...wholeQuestion(question), '', dim(`${useKeyFor('open')} lets you choose:`), ...options];
  return (
    <ScrollText name="question" subject={question.id} title={question.id} aside={aside} height={height} lines={lines} />
  );
}
