import { detectLineEnding } from '../../base/splice.ts';
import { oneLine, plainText } from '../../base/text.ts';
import { isBlank, readLines } from './markdown.ts';

/** Adds lines where they will be read: after a blank line, and after the end of a fence or comment left open. */
export function appendLines(text: string, file: string, titleIfEmpty: string, lines: string[]): string {
  const end = readLines(text, file).at(-1);
  const endsInBlankLine = end && isBlank(end) && !end.literal;
  const lead = [
    ...(end && !/[\r\n]$/.test(text) ? [''] : []),
    ...(end?.literal?.missingEnd ? [end.literal.missingEnd] : []),
    ...(end ? [] : [titleIfEmpty]),
    ...(endsInBlankLine ? [] : ['']),
  ];
  return text + [...lead, ...lines, ''].join(detectLineEnding(text));
}

/** In a fence longer than any in the text, it is text to every reader; the quote marks keep it from line-wise searches. */
export function quoted(label: string, text = ''): string[] {
  const content = plainText(text).trim();
  const fence = fenceFor(content, 3);
  return content
    ? ['', `**${label}:**`, '', ...[`${fence}text`, ...content.split('\n'), fence].map((line) => `> ${line}`.trimEnd())]
    : [];
}

export function codeSpan(text: string): string {
  const code = oneLine(text);
  const [marks, gap] = [fenceFor(code, 1), code.includes('`') ? ' ' : ''];
  return marks + gap + code + gap + marks;
}

/** More backticks than any run in the text. */
export const fenceFor = (text: string, least: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
