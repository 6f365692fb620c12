import { lastCall } from '../../src/base/last-call.ts';
import { indented, type Line, linesOf, spacedOut } from '../../src/base/styled/lines.ts';
import { inline, markdownLines } from '../../src/base/styled/markdown.ts';
import { accent, bold, dim } from '../../src/base/styled/style.ts';
import type { PutQuestion } from '../../src/policy/questions/options.ts';
import type { Question } from '../../src/policy/questions/table.ts';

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
