import { formatDuration } from '../../base/format.ts';
import { lastCall } from '../../base/last-call.ts';
import { indented, type Line, linesOf, spacedOut } from '../../base/styled/lines.ts';
import { inline, markdownLines } from '../../base/styled/markdown.ts';
import { accent, bold, dim, joined, type Text } from '../../base/styled/style.ts';
import { isErrandId } from '../../memory/errands.ts';
import type { Question } from '../../memory/question.ts';
import { questionTitle } from '../../policy/options.ts';
import { holds } from '../../policy/questions.ts';
import type { PutQuestion } from '../../policy/status.ts';
import type { State } from '../state.ts';

/** Those that hold the work come before the offers. */
export const questionsOf = ({ status }: State): PutQuestion[] =>
  status.questions.toSorted((a, b) => Number(holds(b)) - Number(holds(a)));

export const headingOf = (state: State, question: Question): Text =>
  joined(
    [
      holds(question) ? 'Needs you' : 'Optional',
      !isErrandId(question.step) && question.step,
      questionTitle(question, state.files.config),
    ],
    ' · ',
  );

export function questionLines({ text, argv, recommended }: Question): Line[] {
  const [first = '', ...rest] = linesOf(text);
  // A command is shown exactly as it would run.
  if (argv) return [accent(first), ...rest.map(inline)];
  if (recommended) return [bold(inline(first)), { lead: dim('Recommended: '), body: inline(recommended) }];
  return [first, ...rest].map(inline);
}

export const wholeQuestion = (question: PutQuestion): Line[] => [
  ...questionLines(question),
  ...(question.document ? ['', ...documentLines(question.document, question.kind === 'plan')] : []),
];

const documentLines = lastCall((text: string, areCards: boolean) => (areCards ? cardLines(text) : markdownLines(text)));

/** Cards are set closer than they are written, each under its heading, so that a screen holds several. */
function cardLines(text: string): Line[] {
  const cards = text.split(/\n+(?=#{1,2} )/).map((card) => {
    const close = card
      .replace(/\n{2,}/g, '\n')
      .replace(
        /^(\*\*Target files:\*\*)((?:\n- .*)+)/m,
        (_, label, list) => label + list.replaceAll('\n- ', ', ').slice(1),
      );
    const [heading, ...body] = markdownLines(close);
    return [heading, ...(card.startsWith('#') ? indented(body) : body)];
  });
  return spacedOut(cards);
}

/** A planner's questions come together, and are answered one after the other. */
export const roundOf = ({ status }: State, question: PutQuestion): PutQuestion[] => [
  question,
  ...status.questions.filter(
    ({ id, kind, step }) =>
      kind === 'planning' && kind === question.kind && step === question.step && id !== question.id,
  ),
];

/** What happens if the Human does nothing. */
export function waitOf({ now, engine, files }: State, { id }: Question): string | undefined {
  const question = files.state.questions.find((each) => each.id === id);
  if (!question) return 'settled meanwhile';
  if (question.argv) return 'it runs only on your yes';
  if (!holds(question)) return 'the work goes on';
  if (!question.outage) return undefined;
  if (engine !== 'up' || files.state.paused) return 'tried again on resuming';
  const left = question.outage.retryAt - now;
  return left > 0 ? `next try in ${formatDuration(left)}` : 'trying again now';
}
