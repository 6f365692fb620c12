import stringWidth from 'string-width';
import { plainText } from '../../base/text.ts';

// ASCII, Latin letters and the dashboard's own symbols: one column each, so most text is never segmented.
const NARROW = /^[ -~¡-¬®-ɏ‐-‧‹›←-↓−─-╿▀-▟■-◌●-◕✓✗❯]*$/;

const segmenter = new Intl.Segmenter();
const widths = new Map<string, number>();

/** Columns, for text that has been through `printable`. */
export const widthOf = (text: string): number =>
  NARROW.test(text) ? text.length : graphemesOf(text).reduce((sum, grapheme) => sum + graphemeWidth(grapheme), 0);

/** The longest start of the text that fits. */
export function startOf(text: string, columns: number): string {
  if (NARROW.test(text)) return text.slice(0, Math.max(0, columns));
  let start = '';
  let used = 0;
  for (const { segment } of segmenter.segment(text)) {
    used += graphemeWidth(segment);
    if (used > columns) break;
    start += segment;
  }
  return start;
}

/** Plain text on one line. Ink gives every grapheme a cell, so one of no width would shift the rest of its row. */
export function printable(text: string): string {
  if (NARROW.test(text)) return text;
  return graphemesOf(plainText(text).replaceAll('\t', '    ').replaceAll('\n', ' '))
    .filter((grapheme) => graphemeWidth(grapheme) > 0)
    .join('');
}

export const graphemesOf = (text: string): string[] =>
  NARROW.test(text) ? [...text] : Array.from(segmenter.segment(text), ({ segment }) => segment);

function graphemeWidth(grapheme: string): number {
  if (widths.size > 10_000) widths.clear();
  const width = widths.get(grapheme) ?? stringWidth(grapheme);
  widths.set(grapheme, width);
  return width;
}
