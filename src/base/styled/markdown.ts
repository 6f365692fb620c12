import { type Line, linesOf } from './lines.ts';
import { accent, bold, dim, type Styled, spokenAs } from './style.ts';

// A line is drawn only up to a limit, and no part of what the Human agrees to may be out of sight.
const PIECE = /[\s\S]{1,1500}/gu;

/** Just enough of Markdown to read it at a glance: headings, lists, boxes, code and bold. */
export function markdownLines(text: string): Line[] {
  let fence: string | undefined;
  return linesOf(text).flatMap((line): Line[] => {
    const [, mark, rest] = line.match(/^\s*(`{3,}|~{3,})([^`]*)$/) ?? [];
    if (mark && (!fence || (mark.startsWith(fence) && !rest?.trim()))) {
      fence = fence ? undefined : mark;
      return [];
    }
    const pieces = line.match(PIECE) ?? [''];
    if (fence) return pieces.map((body) => ({ lead: spokenAs('', dim('│ ')), body }));
    return pieces.length > 1 ? pieces : [markdownLine(line)];
  });
}

export function markdownLine(line: string): Line {
  const [, marker, rest = ''] = line.match(/^(#{1,6} |\s{0,12}(?:[-*+]|\d{1,3}\.) (?:\[[ xX]\] )?)(.*)/) ?? [];
  if (!marker) return inline(line);
  if (marker.startsWith('#')) return bold(marker.length <= 3 ? accent(inline(rest)) : inline(rest));
  return { lead: dim(marker.replace(/[-*+] \[ \]/, '○').replace(/[-*+] \[x\]/i, '✓')), body: inline(rest) };
}

/** What is in a code span is shown exactly, its own backticks included. */
export function inline(text: string): Styled {
  if (!/[`*]/.test(text)) return text;
  const parts: Styled[] = [];
  let from = 0;
  for (const match of text.matchAll(/(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)|\*\*([^*`]+)\*\*/g)) {
    const [whole, , code, strong] = match;
    parts.push(text.slice(from, match.index), code ? accent(code.replace(/^ (.+) $/, '$1')) : bold(strong));
    from = match.index + whole.length;
  }
  return [...parts, text.slice(from)];
}
