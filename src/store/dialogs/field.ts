import { measure } from '../../base/styled/lines.ts';
import { dim, inverse, type Text } from '../../base/styled/style.ts';
import { graphemesOf } from '../../base/styled/width.ts';
import { plainText } from '../../base/text.ts';
import type { Size } from '../panes/pane.ts';

/** Text being typed, split at the cursor. */
export interface Field {
  before: string;
  after: string;
}

const MOST_TEXT = 20_000;
// More than fits beside the cursor on any screen.
const NEAR = 2000;
const LONGEST_GRAPHEME = 100;

export const fieldWith = (text = ''): Field => ({ before: text, after: '' });

export const textOf = ({ before, after }: Field): string => before + after;

export const insert = ({ before, after }: Field, text: string): Field => ({
  before: (before + plainText(text)).slice(0, MOST_TEXT),
  after,
});

const last = (text: string): string => graphemesOf(text.slice(-LONGEST_GRAPHEME)).at(-1) ?? '';
const first = (text: string): string => graphemesOf(text.slice(0, LONGEST_GRAPHEME))[0] ?? '';
const withoutLast = (text: string): string => text.slice(0, text.length - last(text).length);

export const EDITS: { keys: string[]; help: string; edit(field: Field): Field }[] = [
  {
    keys: ['left'],
    help: 'One character back.',
    edit: (f) => ({ before: withoutLast(f.before), after: last(f.before) + f.after }),
  },
  {
    keys: ['right'],
    help: 'One character on.',
    edit: (f) => ({ before: f.before + first(f.after), after: f.after.slice(first(f.after).length) }),
  },
  { keys: ['home', 'ctrl+a'], help: 'To the start of the text.', edit: (f) => ({ before: '', after: textOf(f) }) },
  { keys: ['end', 'ctrl+e'], help: 'To its end.', edit: (f) => fieldWith(textOf(f)) },
  { keys: ['backspace'], help: 'Delete the character before.', edit: (f) => ({ ...f, before: withoutLast(f.before) }) },
  {
    keys: ['delete'],
    help: 'Delete this character.',
    edit: (f) => ({ ...f, after: f.after.slice(first(f.after).length) }),
  },
  {
    keys: ['ctrl+w', 'alt+backspace'],
    help: 'Delete the word before.',
    edit: (f) => ({ ...f, before: f.before.slice(0, f.before.trimEnd().lastIndexOf(' ') + 1) }),
  },
  { keys: ['ctrl+j', 'alt+enter'], help: 'Start a new line.', edit: (f) => insert(f, '\n') },
  { keys: ['ctrl+u'], help: 'Delete all before the cursor.', edit: (f) => ({ ...f, before: '' }) },
];

/** The rows around the cursor, broken between words. */
export function drawField(field: Field, placeholder: string, { width, height }: Size): Text[] {
  if (!textOf(field)) return [[inverse(' '), dim(placeholder)]];
  const before = graphemesOf(field.before.slice(-NEAR));
  // The last cell is for the cursor to stand on.
  const cells = [...before, ...graphemesOf(field.after.slice(0, NEAR)), ' '];
  const starts = rowStarts(cells, width);
  const top = Math.max(0, starts.findLastIndex((start) => start <= before.length) - height + 1);
  return starts.slice(top, top + height).map((start, row) => {
    const text = (from: number, to: number) => cells.slice(from, to).join('');
    const [cursor, end] = [before.length, starts[top + row + 1] ?? cells.length];
    if (cursor < start || cursor >= end) return text(start, end);
    return [text(start, cursor), inverse(text(cursor, cursor + 1)), text(cursor + 1, end)];
  });
}

function rowStarts(cells: string[], width: number): number[] {
  const starts = [0];
  let [used, word, wordWidth] = [0, 0, 0];
  for (const [index, cell] of cells.entries()) {
    const columns = measure(cell);
    if (used + columns > width) {
      if (wordWidth + columns > width || word === starts.at(-1)) [word, wordWidth] = [index, 0];
      starts.push(word);
      used = wordWidth;
    }
    used += columns;
    [word, wordWidth] = /\s/.test(cell) ? [index + 1, 0] : [word, wordWidth + columns];
    if (cell === '\n') {
      starts.push(word);
      used = 0;
    }
  }
  return starts;
}
