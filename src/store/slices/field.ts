import { graphemesOf } from '../../base/styled/width.ts';
import { plainText } from '../../base/text.ts';

/** Text being typed, split at the cursor. */
export interface Field {
  before: string;
  after: string;
}

const MOST_TEXT = 20_000;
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
