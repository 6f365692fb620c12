import { joined } from '../../src/base/styled/style.ts';
import type { PutQuestion } from '../../src/policy/questions/options.ts';
import { amend, giveAnswer } from '../../src/store/actions/answer.ts';
import { meanwhile, questionHeading } from '../../src/store/selectors/questions.ts';
import { openDialog } from '../../src/store/slices/dialog.ts';
import { useDashboard, useStoreApi } from '../hooks/index.ts';
import { Dialog, type Option } from './Dialog.tsx';
import { wholeQuestion } from './question-text.ts';

export function Answer({ question, round }: { question: PutQuestion; round: PutQuestion[] }) {
  const heading = useDashboard((state) => questionHeading(state, question));
  const aside = useDashboard((state) => meanwhile(state, question));
  const options = useAnswers(question, round);
  const place = round.length > 1 && `${round.findIndex(({ id }) => id === question.id) + 1} of ${round.length}`;
  return (
    <Dialog
      title={joined([heading, place], ' · ')}
      aside={aside}
      tone="warn"
      intro={wholeQuestion(question)}
      options={options}
      input={
        question.kind === 'command' ? undefined : { label: 'Note', placeholder: 'optional: type to add your own words' }
      }
      // Whoever types at a proposal means to object, and Enter must not take that for a yes.
      typingPicks={Math.max(
        0,
        options.findIndex(({ needs }) => needs),
      )}
      hints={{ esc: 'later' }}
      keepsDraft
    />
  );
}

/** They are fixed when the question is first shown, so that none moves under the pointer. */
export function useAnswers(question: PutQuestion, round: PutQuestion[] = []): (Option & { detail?: string })[] {
  const dashboard = useStoreApi();
  const answers = question.choices.map(({ name: option, label, detail, note }) => ({
    label,
    detail,
    needs: note === 'needed' ? (option === 'revise' ? 'type what is to change' : 'type your answer') : undefined,
    run: (note: string) => giveAnswer(dashboard, { question, round, option, note }),
  }));

  const editing = detour('Edit it yourself…', () => amend(dashboard, question));
  if (question.isEditable) return [...answers.slice(0, 2), editing, ...answers.slice(2)];
  if (question.kind !== 'model-failure') return answers;
  const { outage, role } = question;
  const picker = openDialog({ kind: 'harness', target: { role, which: outage.backup ? 'backup' : 'primary' } });
  return [...answers, detour('Choose another model…', () => dashboard.setState(picker))];
}

/** It leaves the question open, and the note with it. */
const detour = (label: string, go: () => unknown) => ({
  label,
  async run() {
    await go();
    return false;
  },
});
