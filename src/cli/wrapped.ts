// Prose for a terminal, broken between words. Piped, each paragraph stays one line.

import { type Line, partsOf, widest, wrap } from '../base/styled/lines.ts';
import { unstyled } from '../base/styled/style.ts';
import { oneLine } from '../base/text.ts';

// The dashboard's reader has a frame and a margin.
const FRAME = 4;

export type Labelled = [label: string, text: string];

export const wrapped = (lines: Line[], indent = ''): string =>
  lines
    .flatMap((line) => wrap(line, (process.stdout.columns || Number.POSITIVE_INFINITY) - FRAME - indent.length))
    .map(partsOf)
    .map(({ lead, body }) => unstyled([indent, lead, body]).trimEnd())
    .join('\n');

/** Each text hangs beside its label. */
export function labelled(rows: Labelled[], indent = ''): string {
  const width = widest(rows.map(([label]) => label)) + 2;
  return wrapped(
    rows.map(([label, text]) => ({ lead: label.padEnd(width), body: oneLine(text) })),
    indent,
  );
}
