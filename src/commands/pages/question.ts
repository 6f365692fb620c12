import type { PutQuestion } from '../../policy/questions/options.ts';
import { QUOTE_BAR, quoted, table } from './layout.ts';

export function describeQuestion(question: PutQuestion): string {
  const options = question.choices.map(({ name, label, detail, note }) => [
    `pitwall answer ${question.id} ${name}${note ? ' "NOTE"' : ''}`,
    detail ? `${label} (${detail})` : label,
  ]);
  if (question.isEditable) options.push([`pitwall proposal ${question.id} --edit`, 'Edit it first']);
  const text = [question.text, question.document].filter(Boolean).join('\n\n');
  const heading = `${question.id} · ${question.step} · ${question.title}`;
  return [heading, quoted(text, QUOTE_BAR), table(options, '  ')].join('\n');
}
