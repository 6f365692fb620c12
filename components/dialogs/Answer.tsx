import { lastCall } from '../../src/base/last-call.ts';
import { indented, type Line, linesOf, spacedOut } from '../../src/base/styled/lines.ts';
import { inline, markdownLines } from '../../src/base/styled/markdown.ts';
import { accent, bold, dim, joined } from '../../src/base/styled/style.ts';
import type { PutQuestion } from '../../src/policy/questions/options.ts';
import type { Question } from '../../src/policy/questions/table.ts';
import { giveAnswer, reviseByHand } from '../../src/store/actions/run-command.ts';
import { meanwhile, questionHeading } from '../../src/store/selectors/questions.ts';
import { type OpenQuestion, openDialog } from '../../src/store/slices/dialog.ts';
import { useDashboard, useStoreApi } from '../hooks/index.ts';
import { Dialog, type DialogOption } from './Dialog.tsx';

const NOTE = { label: 'Note', placeholder: 'optional: type to add your own words' };

export function Answer({ question, round }: OpenQuestion) {
  const heading = useDashboard((state) => questionHeading(state, question));
  const aside = useDashboard((state) => meanwhile(state, question));
  const options = useAnswers(question, round);
  const place = round.length > 1 && `${round.findIndex(({ id }) => id === question.id) + 1} of ${round.length}`;
  // Whoever types at a proposal means to object, and Enter must not take that for a yes.
  const objection = options.findIndex(({ needs }) => needs);
  return (
    <Dialog
      title={joined([heading, place], ' · ')}
      aside={aside}
      tone="warn"
      intro={wholeQuestion(question)}
      options={options}
      input={question.kind === 'command' ? undefined : NOTE}
      typingPicks={Math.max(0, objection)}
      hints={{ esc: 'later' }}
      keepsDraft
    />
  );
}

/** They are fixed when the question is first shown, so that none moves under the pointer. */
export function useAnswers(question: PutQuestion, round: PutQuestion[] = []): (DialogOption & { detail?: string })[] {
  const dashboard = useStoreApi();
  const answers = question.choices.map(({ name: option, label, detail, note }) => ({
    label,
    detail,
    needs: note === 'needed' ? (option === 'revise' ? 'type what is to change' : 'type your answer') : undefined,
    run: (note: string) => giveAnswer(dashboard, { question, round }, option, note),
  }));

  const editing = detour('Edit it yourself…', () => reviseByHand(dashboard, question));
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

export function questionLines(question: Question): Line[] {
  const [first = '', ...rest] = linesOf(question.text);
  // A command is shown exactly as it would run.
  if (question.kind === 'command') return [accent(first), ...rest.map(inline)];
  if (question.kind === 'planning')
    return [bold(inline(first)), { lead: dim('Recommended: '), body: inline(question.recommended) }];
  return [first, ...rest].map(inline);
}

export const wholeQuestion = (question: PutQuestion): Line[] => [
  ...questionLines(question),
  ...(question.document ? ['', ...documentLines(question.document, question.kind === 'plan')] : []),
];

const documentLines = lastCall((text: string, areCards: boolean) => (areCards ? cardLines(text) : markdownLines(text)));

const TARGET_LIST = /^(\*\*Target files:\*\*)((?:\n- .*)+)/m;

/** Cards are set closer than they are written, each under its heading, so that a screen holds several. */
function cardLines(text: string): Line[] {
  const cards = text.split(/\n+(?=#{1,2} )/).map((card) => {
    const close = card
      .replace(/\n{2,}/g, '\n')
      .replace(TARGET_LIST, (_, label, list) => label + list.replaceAll('\n- ', ', ').slice(1));
    const [heading, ...body] = markdownLines(close);
    return [heading, ...(card.startsWith('#') ? indented(body) : body)];
  });
  return spacedOut(cards);
}
