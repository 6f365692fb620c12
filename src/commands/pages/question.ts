import type { Config } from '../../config/types.ts';
import { optionLabel, questionTitle, wantsNote } from '../../policy/options.ts';
import type { PutQuestion } from '../../policy/status.ts';
import { QUOTE_BAR, quoted, table } from './layout.ts';

export function describeQuestion(question: PutQuestion, config: Config): string {
  const options = question.options.map((option) => {
    const { label, detail } = optionLabel(question, option, config);
    const note = wantsNote(question, option) ? ' "NOTE"' : '';
    return [`pitwall answer ${question.id} ${option}${note}`, detail ? `${label} (${detail})` : label];
  });
  if (['plan', 'design', 'release', 'topics'].includes(question.kind))
    options.push([`pitwall proposal ${question.id} --edit`, 'Edit it first']);
  const text = [question.text, question.document].filter(Boolean).join('\n\n');
  const heading = `${question.id} · ${question.step} · ${questionTitle(question, config)}`;
  return [heading, quoted(text, QUOTE_BAR), table(options, '  ')].join('\n');
}
