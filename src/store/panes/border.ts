import { cut, fit, measure } from '../../base/styled/lines.ts';
import { bold, dim, styled, type Text } from '../../base/styled/style.ts';
import { clamp, inside, type Pane } from './pane.ts';

/** A pane in its parts. The sides are apart from the rows, so that the blanks between them need not be drawn. */
export function bordered(
  pane: Pane,
  focused: boolean,
): { top: Text; left: Text[]; rows: Text[]; right: Text[]; bottom: Text } {
  const room = inside(pane);
  const tone = pane.tone ?? (focused ? 'accent' : undefined);
  const ink = (text: string) => styled(tone ?? 'dim', text);
  const edge = (left: string, start: Text, end: Text, right: string): Text => {
    const between = pane.width - 2;
    // The end is whole or absent, and may take half of the edge from the start.
    const last = measure(end) + 3 <= Math.max(between / 2, between - measure(start) - 2) && label(end, between);
    const first = label(start, between - measure(last) - 1);
    return [ink(left), first, ink('─'.repeat(Math.max(0, between - measure([first, last])))), last, ink(right)];
  };
  const thumb = thumbOf(pane, room.height);
  const eachRow = (draw: (row: number) => Text) => Array.from({ length: room.height }, (_, row) => draw(row));
  const title = tone ? bold(styled(tone, pane.title)) : pane.title;
  return {
    top: edge('╭', title, pane.aside, '╮'),
    left: eachRow(() => ink('│')),
    rows: eachRow((row) => pane.rows[row] && fit(pane.rows[row], room.width)),
    right: eachRow((row) => ink(row >= thumb.from && row < thumb.to ? '┃' : '│')),
    bottom: edge('╰', '', dim(pane.hint), '╯'),
  };
}

const label = (text: Text, room: number): Text => measure(text) > 0 && [' ', cut(text, room - 2), ' '];

function thumbOf({ sight }: Pane, height: number): { from: number; to: number } {
  if (!sight) return { from: 0, to: 0 };
  const length = clamp(Math.round((sight.to - sight.from) * height), 1, height - 1);
  const from = sight.to === 1 ? height - length : clamp(Math.ceil(sight.from * height), 0, height - length);
  return { from, to: from + length };
}
