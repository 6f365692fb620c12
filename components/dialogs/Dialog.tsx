import { Box } from 'ink';
import { type Line, measure, wrap } from '../../src/base/styled/lines.ts';
import type { Styled } from '../../src/base/styled/style.ts';
import { focusedPane } from '../../src/store/keymap/pane-keys.ts';
import { keepDraft, setField } from '../../src/store/slices/dialog.ts';
import { fieldWith, insert, textOf } from '../../src/store/slices/field.ts';
import type { State } from '../../src/store/state.ts';
import { clamp, useDashboard, useKeys, useSize, useStoreApi } from '../hooks/index.ts';
import { useScroll, WHEEL_ROWS } from '../hooks/use-scroll.ts';
import { KeyHints, Pane, useInside } from '../ui/index.ts';
import type { KeyHint } from '../ui/KeyHints.tsx';
import type { PaneProps } from '../ui/Pane.tsx';
import { Rows } from '../ui/Rows.tsx';
import { Select, type SelectOption } from '../ui/Select.tsx';
import { fieldRows, TextField } from '../ui/TextField.tsx';
import { DIALOG_KEYS, type DialogControls } from './dialog-keys.ts';

export interface Option extends SelectOption {
  /** It cannot be chosen with nothing typed, and this says what to type. */
  needs?: string;
  run?(text: string): unknown;
}

interface Props extends Pick<PaneProps, 'title' | 'aside' | 'tone'> {
  /** A text above the rest, which scrolls if it must. */
  intro?: Line[];
  /** Options that come later must come last, so that none moves under the pointer. */
  options?: Option[];
  /** How many rows the options get, if they may change in number. */
  optionRows?: number;
  input?: { label: string; placeholder?: string; filters?: boolean };
  /** The option that typed words are meant for. They move the pointer there from the top. */
  typingPicks?: number;
  /** The words are there again after Esc, or after a handler has answered `false`. */
  keepsDraft?: boolean;
  /** Takes Enter from the options, which then are only suggestions. */
  onSubmit?(text: string): unknown;
  /** Follows the text as it is typed. Esc empties it. */
  onChange?(text: string): void;
  /** By key, what it does here in place of its usual work. */
  keys?: Record<string, () => unknown>;
  /** What Enter and Esc do, and what else the footer names. */
  hints?: { enter?: string; esc?: string; more?: KeyHint[] };
}

const MOST_TYPING_ROWS = 8;
const FOOTER_ROWS = 1;

const fieldIn = ({ dialog }: State) => dialog?.field ?? fieldWith();

/** What has been typed into the open dialog. */
export const useTyped = (): string => useDashboard((state) => textOf(fieldIn(state)));

/** A sheet at the foot of the screen that has the keyboard. It is as tall as it needs to be, within its room. */
export function Dialog(props: Props) {
  const { title, aside, tone = 'accent', intro = [], options = [], input, onSubmit, hints } = props;
  const { width, height: room } = useInside({ height: useSize().height - FOOTER_ROWS });
  const field = useDashboard(fieldIn);
  const cursor = useDashboard((state) => cursorIn(state, props));
  const needs = options[cursor]?.needs;

  const fieldSize = {
    width: width - measure(input?.label) - 1,
    height: clamp(Math.floor(room / 3), 1, MOST_TYPING_ROWS),
  };
  const typing = input ? fieldRows(field, needs ?? input.placeholder ?? '', fieldSize) : [];
  const count = Math.min(props.optionRows ?? options.length, room - typing.length - (intro.length ? 3 : 0));
  const gap = count > 0 && input && !input.filters && !onSubmit && room > count + 5 ? 1 : 0;
  const wanted = intro.slice(0, room).flatMap((line) => wrap(line, width)).length;
  const introHeight = clamp(room - count - gap - typing.length - 1, 0, wanted);
  const text = useScroll({ name: 'dialog', lines: intro }, { width, height: introHeight });
  useDialogKeys(props, intro.length > 0 ? text.move : undefined);

  const place = options.length > count && !onSubmit && `${cursor + 1} of ${options.length}`;
  const accept: KeyHint[] = needs && !textOf(field).trim() ? [] : [['enter', hints?.enter ?? 'choose']];
  return (
    <>
      <Pane
        snug
        title={title}
        aside={aside}
        tone={tone}
        sight={text.sight}
        hint={text.sight ? scrollHint(text.sight) : place}
      >
        <Box marginBottom={intro.length > 0 ? 1 : 0}>
          <Rows rows={text.rows} lines={text.lines} width={width} />
        </Box>
        <Box flexDirection={input?.filters ? 'column-reverse' : 'column'} rowGap={gap}>
          <Select options={options} cursor={onSubmit ? undefined : cursor} height={count} />
          {input && <TextField label={input.label} rows={typing} />}
        </Box>
      </Pane>
      <KeyHints hints={[...accept, ['esc', hints?.esc ?? 'cancel'], ...(hints?.more ?? [])]} />
    </>
  );
}

const scrollHint = ({ to }: { to: number }): Styled =>
  to < 1 ? `${Math.floor(100 * to)}% · pgdn shows more` : 'the end · pgup goes back';

const cursorIn = (state: State, { typingPicks = 0 }: Props): number =>
  state.dialog?.cursor ?? (textOf(fieldIn(state)) ? typingPicks : 0);

function useDialogKeys(props: Props, scrollIntro?: DialogControls['scroll']): void {
  const { options = [], input, typingPicks, keepsDraft, onSubmit, onChange, keys } = props;
  const dashboard = useStoreApi();
  const { getState, setState } = dashboard;
  // Letters come faster than frames, so these read the store and not the last render.
  const typed = () => textOf(fieldIn(getState()));
  const cursor = () => cursorIn(getState(), props);
  const moveTo = (cursor: number) => setState(({ dialog }) => ({ dialog: dialog && { ...dialog, cursor } }));

  /** Gives the way to keep the words for next time. */
  function close(): (words?: string) => void {
    const request = getState().dialog?.request;
    setState({ dialog: undefined });
    return (words) => keepsDraft && request && setState(keepDraft(request, words));
  }

  const controls: DialogControls = {
    point: (by) => moveTo(clamp(cursor() + by, 0, options.length - 1)),
    scroll(by, unit) {
      const pane = focusedPane(dashboard);
      if (scrollIntro) scrollIntro(by, unit);
      else if (pane?.find) pane.move(by, unit);
    },
    edit(change) {
      if (!input) return;
      const [before, at] = [typed(), cursor()];
      setState(setField(change(fieldIn(getState()))));
      if (typed() === before) return;
      moveTo(input.filters ? 0 : at === 0 && !before ? (typingPicks ?? 0) : at);
      onChange?.(typed());
    },
    async accept() {
      const [words, option] = [typed().trim(), options[cursor()]];
      if (!onSubmit && (!option || (option.needs && !words))) return;
      const keep = close();
      keep();
      const run = onSubmit ?? option?.run;
      if ((await run?.(words)) === false) keep(words);
    },
    cancel() {
      const words = typed();
      close()(words);
      onChange?.('');
    },
  };

  useKeys((event) => {
    if ('wheel' in event) return controls.scroll(event.wheel * WHEEL_ROWS, 'row');
    const text = 'paste' in event ? event.paste : event.text;
    if (text !== undefined) {
      controls.edit((field) => insert(field, text));
      return 'typed';
    }
    if (!('key' in event)) return;
    const own = keys?.[event.key];
    return own ? own() : DIALOG_KEYS.find((row) => row.keys.includes(event.key))?.run(controls);
  });
}
