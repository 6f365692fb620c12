import stringWidth, { NARROW, SURE } from '../string-width.ts';
import { plainText } from '../text.ts';

/** Stretches of a painted row on whose width a terminal may disagree with us. */
export const UNSURE = new RegExp(`[^\x1b${SURE}]+`, 'g');

/** Only a pile of marks is wider, and it could not be broken between rows. */
export const WIDEST_GRAPHEME = 6;

// Making one takes a while, and many sessions need none.
let segmenter: Intl.Segmenter | undefined;

/** Columns, for text that has been through `printable`. */
export const widthOf = (text: string): number => (NARROW.test(text) ? text.length : mixedWidth(text));

/** The longest start of the text that fits. */
export function startOf(text: string, columns: number): string {
  if (NARROW.test(text)) return text.slice(0, Math.max(0, columns));
  let [length, used] = [0, 0];
  for (const { segment } of segmentsOf(text)) {
    used += graphemeWidth(segment);
    if (used > columns) break;
    length += segment.length;
  }
  return text.slice(0, length);
}

/** Plain text on one line. Ink gives every grapheme a cell, so one of no width would shift the rest of its row. */
export const printable = (text: string): string => (NARROW.test(text) ? text : mixedPrintable(text));

export const graphemesOf = (text: string): string[] =>
  NARROW.test(text) ? [...text] : Array.from(segmentsOf(text), ({ segment }) => segment);

function segmentsOf(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

const graphemeWidth = remembered(stringWidth);

const mixedWidth = remembered((text) => graphemesOf(text).reduce((sum, grapheme) => sum + graphemeWidth(grapheme), 0));

const mixedPrintable = remembered((text) =>
  graphemesOf(plainText(text).replaceAll('\t', '    ').replaceAll('\n', ' '))
    .map((grapheme) => (graphemeWidth(grapheme) > WIDEST_GRAPHEME ? '\ufffd' : grapheme))
    .filter((grapheme) => graphemeWidth(grapheme) > 0)
    .join(''),
);

/** The same text is drawn frame after frame. */
function remembered<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    if (results.size > 2000) results.clear();
    const result = results.get(text) ?? compute(text);
    results.set(text, result);
    return result;
  };
}
