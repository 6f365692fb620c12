// Plain text laid out for a terminal, or for the dashboard's reader.

import { type Line, partsOf, tableLayout, widest, wrap } from '../../base/styled/lines.ts';
import { unstyled } from '../../base/styled/style.ts';
import { oneLine } from '../../base/text.ts';

export const QUOTE_BAR = '  │ ';

// The dashboard's reader has a frame and a margin.
const FRAME = 4;

export type LabelledRow = [label: string, text: string];

/** Broken between words. Piped, each paragraph stays one line. */
export const wrapped = (lines: Line[], indent = ''): string =>
  lines
    .flatMap((line) => wrap(line, (process.stdout.columns || Number.POSITIVE_INFINITY) - FRAME - indent.length))
    .map(partsOf)
    .map(({ lead, body }) => unstyled([indent, lead, body]).trimEnd())
    .join('\n');

/** Each text hangs beside its label. */
export function labelled(rows: LabelledRow[], indent = ''): string {
  const width = widest(rows.map(([label]) => label)) + 2;
  const labelled = rows.map(([label, text]) => ({ lead: label.padEnd(width), body: oneLine(text) }));
  return wrapped(labelled, indent);
}

/** Each column is as wide as its widest cell. */
export function textTable(rows: string[][], indent = ''): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const columns = (cells[0] ?? []).map((title, at) => {
    const cell = (row: string[]) => row[at];
    return { title, cell, width: widest(cells.map(cell)) };
  });
  const { row } = tableLayout(columns, 0);
  return cells.map((each) => indent + unstyled(row(each)).trimEnd()).join('\n');
}

/** The parts that are there, with a blank line between them. */
export const joinParagraphs = (parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');

/** Swedish writes the local time as ISO 8601 does. */
export const localTime = (at: number | string): string => new Date(at).toLocaleString('sv');

/** Text from elsewhere is indented, so that none of its lines can pass for Pitwall's own. */
export const setOff = (text: string, indent = '  '): string => text.replace(/^/gm, indent);

/** Escaped beyond what JSON needs, so that printing it as plain text changes no value. */
export const json = (value: unknown, indent?: number): string =>
  JSON.stringify(value, undefined, indent).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
