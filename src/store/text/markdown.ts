import { type Line, linesOf } from './lines.ts';
import { accent, bold, dim, type Text } from './style.ts';

/** Just enough of Markdown to read it at a glance: headings, lists, code and bold. */
export const markdownLines = (text: string): Line[] => linesOf(text).map(markdownLine);

export function markdownLine(line: string): Line {
  const [, marker, rest = ''] = line.match(/^(#{1,6} |\s{0,12}(?:[-*+]|\d{1,3}\.) )(.*)/) ?? [];
  if (!marker) return inline(line);
  return marker.startsWith('#') ? bold(inline(rest)) : { lead: dim(marker), body: inline(rest) };
}

export function inline(text: string): Text {
  if (!/[`*]/.test(text)) return text;
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return piece.startsWith('`') ? accent(piece.slice(1, -1)) : bold(piece.slice(2, -2));
  });
}
