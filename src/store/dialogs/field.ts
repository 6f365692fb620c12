import { plainText } from '../../base/text.ts';
import { measure } from '../text/lines.ts';
import { dim, inverse, type Text } from '../text/style.ts';
import { graphemesOf } from '../text/width.ts';

/** A line being typed, split at the cursor. */
export interface Field {
  before: string;
  after: string;
}

const MOST_TEXT = 20_000;
// More than fits beside the cursor on any screen.
const NEAR = 400;

export const fieldWith = (text = ''): Field => ({ before: text, after: '' });

export const textOf = ({ before, after }: Field): string => before + after;

export const insert = ({ before, after }: Field, text: string): Field => ({
  before: (before + plainText(text)).slice(0, MOST_TEXT),
  after,
});

const last = (text: string): string => graphemesOf(text.slice(-NEAR)).at(-1) ?? '';
const first = (text: string): string => graphemesOf(text.slice(0, NEAR))[0] ?? '';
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
  { keys: ['ctrl+u'], help: 'Delete all before the cursor.', edit: (f) => ({ ...f, before: '' }) },
];

/** One row, scrolled so that the cursor is in sight. */
export function drawField(field: Field, placeholder: string, width: number): Text {
  if (!textOf(field)) return [inverse(' '), dim(placeholder)];
  const shown = (text: string) => text.replaceAll('\n', '↵');
  const before = graphemesOf(shown(field.before.slice(-NEAR)));
  let start = before.length;
  for (let room = width - 4; start > 0 && room > 1; ) room -= measure(before[--start]);
  const under = first(field.after);
  return [
    start > 0 && dim('…'),
    before.slice(start).join(''),
    inverse(shown(under) || ' '),
    shown(field.after.slice(under.length)),
  ];
}
