import { fit, type Line, measure, widest, wrap } from '../../base/styled/lines.ts';
import { accent, dim, type Style, spaces, type Text } from '../../base/styled/style.ts';
import { pointed } from '../panes/list.ts';
import { pagePane } from '../panes/page.ts';
import { clamp, inside, type Pane, type Size } from '../panes/pane.ts';
import type { Action, Change, Dashboard, State } from '../state.ts';
import { drawField, type Field, fieldWith, textOf } from './field.ts';

export interface Option {
  label: string;
  detail?: Text;
  /** It cannot be chosen with nothing typed, and this says what to type. */
  needs?: string;
  run(dashboard: Dashboard, text: string): unknown;
}

/** A sheet at the foot of the screen that has the keyboard. Only a key opens, moves or closes it. */
export interface Form {
  title: Text;
  tone?: Style;
  /** Its height is fixed when it opens, so it may say something new but not more. */
  intro?: Line[];
  /** Options that come later must come last, so that none moves under the pointer. */
  options?(state: State, text: string): Option[];
  /** How many rows the options get, if they may change in number. */
  rows?: number;
  /** A note under the options, such as what is still being fetched. */
  aside?(state: State): Text;
  input?: { label: string; placeholder: string; text?: string; filters?: boolean };
  /** The option that typed words are meant for. They move the pointer there from the top. */
  typingPicks?: number;
  /** Takes Enter from the options, which then are only suggestions. */
  submit?(dashboard: Dashboard, text: string): unknown;
  /** Follows the text as it is typed. */
  onText?(text: string, state: State): Change;
  /** By key, what it does here in place of its usual work. */
  keys?: Record<string, Action>;
  /** What Enter and Esc do, for the footer. */
  words?: { enter?: string; esc?: string; more?: [key: string, label: string][] };
}

export interface Dialog extends Form {
  field: Field;
  cursor: number;
}

const MOST_TYPING_ROWS = 8;

export const open = (form: Form): Change => ({
  dialog: { ...form, field: fieldWith(form.input?.text), cursor: (form.input?.text && form.typingPicks) || 0 },
  feedback: undefined,
});

export const closed = ({ places }: State): Change => ({ dialog: undefined, places: { ...places, dialog: undefined } });

export const optionsOf = (state: State, dialog: Dialog): Option[] =>
  dialog.options?.(state, textOf(dialog.field)) ?? [];

export const typedText = ({ dialog }: State): string => (dialog ? textOf(dialog.field) : '');

export function typed(state: State, field: Field | string): Change {
  const { dialog } = state;
  if (!dialog?.input) return {};
  const next = typeof field === 'string' ? fieldWith(field) : field;
  const changed = textOf(next) !== textOf(dialog.field);
  const picks = changed && dialog.cursor === 0 && !textOf(dialog.field) ? dialog.typingPicks : undefined;
  return {
    dialog: { ...dialog, field: next, cursor: changed && dialog.input.filters ? 0 : (picks ?? dialog.cursor) },
    ...(changed && dialog.onText?.(textOf(next), state)),
  };
}

/** As tall as it needs to be, within the size. */
export function dialogPane(state: State, dialog: Dialog, size: Size): Pane {
  const { intro = [], input } = dialog;
  const { width, height: most } = inside(size);
  const options = optionsOf(state, dialog);
  const typing = typingRows(dialog, options[dialog.cursor], {
    width,
    height: clamp(Math.floor(most / 3), 1, MOST_TYPING_ROWS),
  });
  const count = Math.min(dialog.rows ?? options.length, most - typing.length - (intro.length ? 3 : 0));
  const choices = optionRows(dialog, options, count, width);
  const spaced = count > 0 && !input?.filters && typing.length > 0 && !dialog.submit && most > count + 5;
  const controls = input?.filters ? [...typing, ...choices] : [...choices, ...(spaced ? [''] : []), ...typing];

  const gap = intro.length ? [''] : [];
  const wanted = intro.slice(0, most).reduce<number>((rows, line) => rows + wrap(line, width).length, 0);
  const introHeight = clamp(most - controls.length - gap.length, 0, wanted);
  const frame = { id: 'dialog', title: dialog.title, tone: dialog.tone ?? 'accent', width: size.width };
  const page = pagePane({ ...state, search: '' }, { ...frame, height: introHeight + 2 }, { lines: intro });
  const rows = [...page.rows, ...gap, ...controls];
  const place = options.length > count && !dialog.submit && `${dialog.cursor + 1} of ${options.length}`;
  return {
    ...page,
    rows,
    height: rows.length + 2,
    aside: dialog.aside?.(state),
    move: page.move && ((rows) => page.move?.(clamp(rows, 1 - introHeight, introHeight - 1) || Math.sign(rows)) ?? {}),
    hint: page.sight ? scrollHint(page.sight) : place,
  };
}

const scrollHint = ({ to }: { to: number }): string =>
  to < 1 ? `${Math.floor(100 * to)}% · pgdn shows more` : 'the end · pgup goes back';

function typingRows({ input, field }: Dialog, option: Option | undefined, size: Size): Line[] {
  if (!input) return [];
  const indent = measure(input.label) + 1;
  return drawField(field, option?.needs ?? input.placeholder, { ...size, width: size.width - indent }).map(
    (body, row) => ({
      lead: row ? spaces(indent) : accent(`${input.label} `),
      body,
    }),
  );
}

function optionRows(dialog: Dialog, options: Option[], count: number, width: number): Line[] {
  const top = clamp(dialog.cursor - Math.floor(count / 2), 0, options.length - count);
  const labels = Math.min(widest(options.map(({ label, detail }) => detail && label)), width - 2);
  return Array.from({ length: count }, (_, row) => {
    const option = options[top + row];
    const line = option && [
      option.detail ? fit(option.label, labels) : option.label,
      option.detail && ['   ', dim(option.detail)],
    ];
    return option && pointed(line, !dialog.submit && top + row === dialog.cursor);
  });
}
