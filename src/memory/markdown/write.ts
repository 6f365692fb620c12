import { detectLineEnding, oneLine, plainText } from '../../base/text.ts';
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
export function blockQuote(label: string, text = ''): string[] {
  const content = plainText(text).trim();
  const fence = fenceFor(content, 3);
  const lines = [`${fence}text`, ...content.split('\n'), fence].map((line) => `> ${line}`.trimEnd());
  return content ? ['', `**${label}:**`, '', ...lines] : [];
}

export function codeSpan(text: string): string {
  const code = oneLine(text);
  const [marks, gap] = [fenceFor(code, 1), code.includes('`') ? ' ' : ''];
  return marks + gap + code + gap + marks;
}

/** More backticks than any run in the text. */
const fenceFor = (text: string, least: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

type Part = string | false | undefined;

/** Nothing, if it would have nothing under its heading. */
export function section(title: string, ...parts: Part[]): string {
  const body = parts.filter(Boolean).join('\n');
  return body && `## ${title}\n${body}`;
}

/** The parts that have something in them, a blank line apart. */
export const joinParagraphs = (parts: Part[]): string => parts.filter(Boolean).join('\n\n');

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

/** In a fence that nothing inside can close. */
export function fenced(text: string, language = ''): string {
  const content = plainText(text).trimEnd();
  const fence = fenceFor(content, 3);
  return `${fence}${language}\n${content}\n${fence}`;
}
