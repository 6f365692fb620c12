import stringWidth from '../base/string-width.ts';
import { oneLine } from '../base/text.ts';
import type { Config } from '../config/types.ts';
import { optionLabel, questionTitle, wantsNote } from '../policy/options.ts';
import type { PutQuestion } from '../policy/status.ts';

/** Rows as columns, two spaces apart. */
export function table(rows: string[][], indent = ''): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? '')), 0),
  );
  const padded = (cell: string, column: number) =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(cell)));
  return cells.map((row) => indent + row.map(padded).join('  ').trimEnd()).join('\n');
}

/** The parts that are there, with a blank line between them. */
export const paragraphs = (parts: (string | false)[]): string => parts.filter(Boolean).join('\n\n');

/** Swedish writes the local time as ISO 8601 does. */
export const localTime = (at: number | string): string => new Date(at).toLocaleString('sv');

export const QUOTE_BAR = '  │ ';

/** Text from elsewhere is indented, so that none of its lines can pass for Pitwall's own. */
export const quoted = (text: string, indent = '  '): string => text.replace(/^/gm, indent);

export function describeQuestion(question: PutQuestion, config: Config): string {
  const options = question.options.map((option) => {
    const { label, detail } = optionLabel(question, option, config);
    const note = wantsNote(question, option) ? ' "NOTE"' : '';
    return [`pitwall answer ${question.id} ${option}${note}`, detail ? `${label} (${detail})` : label];
  });
  if (['plan', 'design', 'release', 'topics'].includes(question.kind))
    options.push([`pitwall proposal ${question.id} --edit`, 'Edit it first']);
  const text = [question.text, question.document].filter(Boolean).join('\n\n');
  return `${question.id} · ${question.step} · ${questionTitle(question, config)}\n${quoted(text, QUOTE_BAR)}\n${table(options, '  ')}`;
}

/** Escaped beyond what JSON needs, so that printing it as plain text changes no value. */
export const json = (value: unknown, indent?: number): string =>
  JSON.stringify(value, undefined, indent).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
