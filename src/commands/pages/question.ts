import type { PutQuestion } from '../../policy/questions/options.ts';
import { QUOTE_BAR, setOff, textTable } from './layout.ts';

export function describeQuestion(question: PutQuestion): string {
  const options = question.choices.map(({ name, label, detail, note }) => [
    `pitwall answer ${question.id} ${name}${note ? ' "NOTE"' : ''}`,
    detail ? `${label} (${detail})` : label,
  ]);
  if (question.isEditable) options.push([`pitwall proposal ${question.id} --edit`, 'Edit it first']);
  const text = [question.text, question.document].filter(Boolean).join('\n\n');
  const heading = `${question.id} · ${question.step} · ${question.title}`;
  return [heading, setOff(text, QUOTE_BAR), textTable(options, '  ')].join('\n');
}
