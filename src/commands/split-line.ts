// A shell's parser would take `#`, `;`, `&` and brackets in a note for syntax, so this knows only quotes and escapes.
import { UsageError } from '../base/errors.ts';

const LETTER = String.raw`[\p{L}\p{N}]`;
const APOSTROPHE = `(?<=${LETTER})'(?=${LETTER})`;

const PIECE = new RegExp(
  [
    String.raw`(?<space>\s+)`,
    String.raw`"(?<double>(?:[^"\\]|\\.)*)"`,
    `(?<!${LETTER})'(?<single>(?:[^']|${APOSTROPHE})*)(?!${APOSTROPHE})'`,
    `(?<unclosed>"|(?<!${LETTER})')`,
    String.raw`\\(?!${LETTER})(?<escaped>.)`,
    '.',
  ].join('|'),
  'gsu',
);

/**
 * The words of a line typed at the dashboard's prompt, as a shell would split them. Nothing is expanded.
 * Unlike in a shell, the apostrophe in `don't` or `users'` and the backslash in `\d` are text.
 */
export function splitLine(typed: string): string[] {
  const line = typed.replace(/^\s*(\/|pitwall\s)/, '');
  const words: string[] = [];
  let word: string[] = [];
  const endWord = () => {
    if (word.length > 0) words.push(word.join(''));
    word = [];
  };
  for (const { 0: text, groups = {} } of line.matchAll(PIECE)) {
    const { space, double, single, unclosed, escaped } = groups;
    if (unclosed)
      throw new UsageError(`A ${unclosed} is not closed. Close it, or write \\${unclosed} for the mark itself.`);
    if (space) endWord();
    else word.push(double?.replace(/\\(["\\$`])/g, '$1') ?? single ?? escaped ?? text);
  }
  endWord();
  return words;
}
