import { cut, fit, measure } from '../text/lines.ts';
import { accent, bold, dim, styled, type Text } from '../text/style.ts';
import { clamp, inside, type Pane } from './pane.ts';

/** Every row of a pane, border and all, each exactly as wide as the pane. */
export function bordered(pane: Pane, focused: boolean): Text[] {
  const room = inside(pane);
  const ink = (text: string) => (pane.tone ? styled(pane.tone, text) : focused ? accent(text) : dim(text));
  const edge = (left: string, start: Text, end: Text, right: string): Text => {
    const first = label(start, pane.width - 3);
    const spare = pane.width - 2 - measure(first);
    const last = spare > Math.min(measure(end) + 3, 14) && label(end, spare - 2);
    return [ink(left), first, ink('─'.repeat(Math.max(0, spare - measure(last)))), last, ink(right)];
  };
  const thumb = thumbOf(pane, room.height);
  const middle = Array.from({ length: room.height }, (_, row) => [
    ink('│'),
    ' ',
    fit(pane.rows[row], room.width),
    ' ',
    ink(row >= thumb.from && row < thumb.to ? '┃' : '│'),
  ]);
  const title = focused || pane.tone ? bold(styled(pane.tone ?? 'accent', pane.title)) : pane.title;
  return [edge('╭', title, pane.aside, '╮'), ...middle, edge('╰', '', dim(pane.hint), '╯')].slice(0, pane.height);
}

const label = (text: Text, room: number): Text => measure(text) > 0 && [' ', cut(text, room - 2), ' '];

function thumbOf({ sight }: Pane, height: number): { from: number; to: number } {
  if (!sight) return { from: 0, to: 0 };
  const length = clamp(Math.round((sight.to - sight.from) * height), 1, height - 1);
  const from = sight.to === 1 ? height - length : clamp(Math.ceil(sight.from * height), 0, height - length);
  return { from, to: from + length };
}
