// People type looser Markdown than the standard allows, so cards and ADRs are read line by line.
// The block parser decides only what one line cannot: whether it lies in a code fence or a comment.
import MarkdownIt, { type Token } from 'markdown-it';
import { FileError } from '../../base/errors.ts';

const MAX_NESTING = 100;
const MAX_LINES = 500_000;
const UNDERLINE = /^(={3,}|-{3,})\s*$/;
const INVISIBLE = /[\u200b\u200e\u200f\u2060\ufeff]/g;

const parser = new MarkdownIt('commonmark', { maxNesting: MAX_NESTING }).disable(['reference', 'lheading']);

export interface FileLine {
  /** From 1. */
  number: number;
  /** Where its text starts in the file, and where the next line does. */
  start: number;
  next: number;
  text: string;
  heading?: { level: number; title: string };
  /** The line under a heading that is made by underlining. */
  underline?: boolean;
  literal?: Literal;
}

/** A code fence or a comment. */
export interface Literal {
  kind: 'fence' | 'comment';
  lines: FileLine[];
  /** What would end it, if it runs on to the end of the file. */
  missingEnd?: string;
}

export function readLines(text: string, file: string): FileLine[] {
  const lines = splitLines(text, file);
  markLiterals(lines, file);
  for (const [index, line] of lines.entries()) if (!line.literal) markHeading(line, lines[index - 1], lines[index + 1]);
  return lines;
}

/** The text of some consecutive lines, without the blank ones at its end. */
export const sourceText = (text: string, lines: FileLine[]): string =>
  text.slice(lines[0]?.start ?? 0, lines.at(-1)?.next ?? 0).trimEnd();

/** What a reader sees: no closing comment, invisible marks or special spaces. */
export const visible = (text: string): string =>
  withoutComment(text)
    .replace(INVISIBLE, '')
    .replace(/[^\S ]/g, ' ')
    .trim();

/** People end each field with a hard line break, so that a preview does not run them together. */
export const fieldValue = (text: string): string =>
  visible(text)
    .replace(/(?:\\|<br ?\/?>)$/i, '')
    .trimEnd();

export const isBlank = (line: FileLine): boolean => line.text.trim() === '';

export const isRule = (line: FileLine): boolean =>
  /^\s*([-*_])(?:\s*\1){2}/.test(line.text) && /^(-+|\*+|_+)$/.test(line.text.replace(/\s/g, ''));

/** In columns, with a tab as four. */
export const indentOf = ({ text }: FileLine): number =>
  text.slice(0, text.length - text.trimStart().length).replaceAll('\t', '    ').length;

export function withoutComment(text: string): string {
  const start = text.lastIndexOf('<!--');
  const isTrailing = start !== -1 && text.trimEnd().endsWith('-->') && !text.includes('`', start);
  return isTrailing ? text.slice(0, start) : text;
}

function splitLines(text: string, file: string): FileLine[] {
  const lines: FileLine[] = [];
  const ending = /\r\n?|\n/g;
  for (let start = text.startsWith('\ufeff') ? 1 : 0; start < text.length; ) {
    if (lines.length === MAX_LINES) {
      const cause = `This file may have ${MAX_LINES} lines at most. Shorten it.`;
      throw new FileError({ file, line: MAX_LINES, cause });
    }
    const found = ending.exec(text);
    const next = found ? ending.lastIndex : text.length;
    lines.push({ number: lines.length + 1, start, next, text: text.slice(start, found?.index) });
    start = next;
  }
  return lines;
}

/** A heading at the margin ends every list and quote, so the parser can go a section at a time and skip most. */
function markLiterals(lines: FileLine[], file: string): void {
  const nextHeading = (from: number) => {
    let index = from;
    while (index < lines.length && !/^#{1,6} /.test(lines[index]?.text ?? '')) index++;
    return Math.min(index, lines.length);
  };
  for (let start = 0, end = nextHeading(1); start < lines.length; ) {
    const section = lines.slice(start, end);
    const literals = section.some(({ text }) => /```|~~~|<!--/.test(text)) ? literalsIn(section, file) : [];
    if (literals.at(-1)?.missingEnd && end < lines.length) end = nextHeading(end + section.length);
    else {
      for (const literal of literals) for (const line of literal.lines) line.literal = literal;
      [start, end] = [end, nextHeading(end + 1)];
    }
  }
}

function literalsIn(lines: FileLine[], file: string): Literal[] {
  const literals: Literal[] = [];
  const tokens: Token[] = [];
  parser.block.parse(`${lines.map(({ text }) => text).join('\n')}\n`, parser, {}, tokens);
  for (const { type, map, content, markup, level } of tokens) {
    const [first, end] = map ?? [0, 0];
    if (level >= MAX_NESTING - 1) {
      const cause = 'These lists or quotes are nested too deeply. Flatten them.';
      throw new FileError({ file, line: lines[first]?.number ?? 1, cause });
    }
    const isComment = type === 'html_block' && content.trimStart().startsWith('<!--');
    if (type !== 'fence' && !isComment) continue;
    const literal: Literal = { kind: isComment ? 'comment' : 'fence', lines: lines.slice(first, end) };
    // A fence's content is the lines between its two marks.
    const isClosed = isComment ? content.includes('-->') : content.split('\n').length < end - first;
    if (!isClosed && level === 0) literal.missingEnd = isComment ? '-->' : markup;
    // What follows a comment on its line is there to be seen.
    if (isComment && isClosed && !content.trimEnd().endsWith('-->')) literal.lines.pop();
    literals.push(literal);
  }
  return literals;
}

function markHeading(line: FileLine, above: FileLine | undefined, below: FileLine | undefined): void {
  // Two hashes make a heading even without the space; one may be "#123".
  const [marks, hashes] = /^[^\S\t]{0,3}[\u200b\ufeff]?(#{2,6}(?!#)|#(?=\s|$))/.exec(line.text) ?? [];
  if (marks && hashes) {
    const title = visible(line.text.slice(marks.length)).replace(/ +/g, ' ');
    line.heading = { level: hashes.length, title: title.replace(/ #{1,6}$/, '') };
  } else if (below && UNDERLINE.test(below.text) && /^\p{L}/u.test(line.text) && (!above || isBlank(above))) {
    line.heading = { level: below.text.startsWith('=') ? 1 : 2, title: visible(line.text) };
    below.underline = true;
  }
}

/** The name of a field or section: `**Name:** value`, `Name: value`, `**Name**` or a heading. */
export interface Label {
  /** In lower case, without remarks in brackets, emoji or numbering. */
  name: string;
  value: string;
  /** Where the value starts in the line. */
  valueAt: number;
  /** Whether it is a heading or in bold or italics, which ordinary prose with a colon is not. */
  marked: boolean;
}

const LEAD = /^\s{0,40}(?:#{1,6}\s{0,9}|(?:[-*+•]|\d{1,3}[.)])\s{1,9})?/;
const EMPHASIZED =
  /^(\*\*|__|\*|_)([^*_:：`]{1,60}?)(?:[:：]\s{0,9}\1|\1\s{0,9}[:：]|\1(?=\s*$)|\1\s{1,9}[—–-](?=\s))\s*/;
const PLAIN = /^(?:\*\*)?(\p{L}[^*:：`]{0,59})[:：](?!\/\/)\s*/u;

export function labelOf(line: Pick<FileLine, 'text' | 'heading'>): Label | undefined {
  if (!line.heading && !/[:：*_]/.test(line.text)) return undefined;
  const [lead = ''] = LEAD.exec(line.text) ?? [];
  const rest = line.text.slice(lead.length);
  const emphasized = EMPHASIZED.exec(rest);
  const plain = emphasized ? null : PLAIN.exec(rest);
  const name = emphasized?.[2] ?? plain?.[1] ?? line.heading?.title.slice(0, 80);
  if (name === undefined) return undefined;
  const valueAt = lead.length + ((emphasized ?? plain)?.[0].length ?? rest.length);
  const marked = Boolean(emphasized ?? line.heading);
  return { name: normalName(name), value: fieldValue(line.text.slice(valueAt)), valueAt, marked };
}

const normalName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/\([^()]*\)/g, '')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();

/** The first word of a value, in lower case and without its decoration. */
export const firstWord = (value: string): string =>
  /[\p{L}\d](?:[-_]?[\p{L}\d])*/u.exec(value)?.[0].toLowerCase() ?? '';

/** Whether a value says that there is nothing. */
export const saysNone = (value: string): boolean =>
  /^[\s*_`(]{0,9}(?:(?:none|nothing|n\/a|no dependenc(?:y|ies))(?: yet)?[*_`)]{0,3}(?:\.?$|[.,;:] | [(—–-])|[-–—]{1,3}$|\[\]$)/i.test(
    value.trim(),
  );
