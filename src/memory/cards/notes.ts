// The user's notes on a card: a label, and a quote below it.
import { plainText } from '../../base/text.ts';
import { type FileLine, isBlank, labelOf } from '../markdown/markdown.ts';
import { blockQuote } from '../markdown/write.ts';

export interface WrittenNote {
  text: string;
  lines: FileLine[];
}

export const noteLines = (text: string): string[] => blockQuote("User's note", text);

/** What is read back when this text is written as a note. */
export const asNote = (text: string): string =>
  plainText(text)
    .trim()
    .replace(/[^\S\n]+$/gm, '');

export function notesIn(lines: FileLine[]): WrittenNote[] {
  return lines.flatMap((line, at) => {
    const label = !line.literal && !line.heading && /note/i.test(line.text) ? labelOf(line) : undefined;
    if (label?.name !== 'user s note') return [];
    const below = lines.slice(at + 1);
    const gap = below[0] && isBlank(below[0]) ? 1 : 0;
    const end = below.findIndex(({ text }, index) => index >= gap && !text.startsWith('>'));
    const quote = below.slice(gap, end === -1 ? undefined : end);
    const text = asNote([label.value, ...unfenced(quote.map((each) => each.text.replace(/^> ?/, '')))].join('\n'));
    return { text, lines: [line, ...(quote.length > 0 ? below.slice(0, gap + quote.length) : [])] };
  });
}

function unfenced(quote: string[]): string[] {
  const fence = /^(`{3,})(?:text)?\s*$/.exec(quote[0] ?? '')?.[1];
  return fence && quote.at(-1)?.trim() === fence ? quote.slice(1, -1) : quote;
}
