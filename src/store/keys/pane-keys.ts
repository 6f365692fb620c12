// Moving and searching, which work alike in every pane.

import { open } from '../dialogs/dialog.ts';
import { hint } from '../feedback.ts';
import { focusName, focusOf } from '../frame/body.ts';
import { clamp, type Pane, pageRows } from '../panes/pane.ts';
import type { Change, State } from '../state.ts';
import type { Key } from './key.ts';

const move =
  (rows: (pane: Pane) => number): Key['run'] =>
  ({ setState }, state) => {
    const { pane } = focusOf(state);
    if (pane?.move) setState(pane.move(rows(pane)));
  };

const shiftFocus =
  (by: number): Key['run'] =>
  ({ setState }, state) => {
    const { panes, pane } = focusOf(state);
    const next = pane && panes[clamp(panes.indexOf(pane) + by, 0, panes.length - 1)];
    if (next) setState({ focus: { ...state.focus, [state.view]: focusName(next) }, ...(!next.find && next.move?.(0)) });
  };

const searchable = (state: State) => {
  const { pane, panes } = focusOf(state);
  return [pane, ...panes].find((pane) => pane?.find);
};

const find = (state: State, text: string, direction: 1 | -1): Change =>
  searchable(state)?.find?.(text, direction) ?? hint(`"${text}" is not here.`);

const noSearch = (state: State) => !(state.search && searchable(state)) && 'Search with f first.';

export const PANE_KEYS: Key[] = [
  { keys: ['up', 'k'], help: 'Up. The mouse wheel scrolls the pane under it.', run: move(() => -1) },
  { keys: ['down', 'j'], help: 'Down.', run: move(() => 1) },
  { keys: ['pgup', 'ctrl+u'], help: 'A page up.', run: move((pane) => -pageRows(pane)) },
  { keys: ['pgdn', 'space', 'ctrl+d'], help: 'A page down.', run: move(pageRows) },
  { keys: ['home', 'g'], help: 'To the start.', run: move(() => Number.NEGATIVE_INFINITY) },
  { keys: ['end', 'G'], help: 'To the end. A live text is followed again.', run: move(() => Number.POSITIVE_INFINITY) },
  { keys: ['left', 'h'], help: 'Give the arrows to the pane before.', run: shiftFocus(-1) },
  { keys: ['right', 'l'], help: 'Give them to the next pane.', run: shiftFocus(1) },
  {
    keys: ['f', 'ctrl+f'],
    label: ({ view, search }) => !search && view !== 'main' && 'find',
    help: 'Search the text.',
    unless: (state) => !searchable(state) && 'There is no text to search here.',
    run: ({ setState }) =>
      setState(
        open({
          title: 'Search',
          input: { label: 'Find', placeholder: 'any text' },
          words: { enter: 'find' },
          onText: (search) => ({ search }),
          submit: (_, search) => search && setState((state) => ({ search, ...find(state, search, 1) })),
        }),
      ),
  },
  {
    keys: ['n'],
    label: 'next',
    help: 'The next match.',
    unless: noSearch,
    run: ({ setState }, state) => setState(find(state, state.search, 1)),
  },
  {
    keys: ['N'],
    label: 'previous',
    help: 'The match before.',
    unless: noSearch,
    run: ({ setState }, state) => setState(find(state, state.search, -1)),
  },
];
