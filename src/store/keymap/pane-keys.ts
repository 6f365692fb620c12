// Moving and searching, which work alike in every pane.

import { oneLine, plainText } from '../../base/text.ts';
import type { Dashboard, KeyAction, StoreState } from '../dashboard.ts';
import { openDialog } from '../slices/dialog.ts';
import { focusOn, hint, isZoomed, showFeedback } from '../slices/navigation.ts';
import { keyFor } from './bindings.ts';
import type { DiffControls } from './diff-keys.ts';
import { type Key, sets } from './key.ts';

/** What a pane on the screen lets keys do. */
export interface PaneHandle {
  name: string;
  /** Whether it has the arrows until the user gives them to another. */
  autoFocus?: boolean;
  bounds(): { left: number; top: number; width: number; height: number };
  move(by: number, unit: 'row' | 'page'): void;
  /** Goes to the next place with this text, and tells whether there is one. */
  find?(text: string, direction: 1 | -1): boolean;
  /** For the clipboard: what is selected, or else the text. */
  copy?(): Clipping | undefined;
  diff?: DiffControls;
}

export interface Clipping {
  text: string;
  /** What it is, such as "the lines in sight". By default its start or its length tells. */
  what?: string;
}

/** In base64 this stays under the 100,000 bytes that the stricter terminals take. */
export const MOST_COPIED_BYTES = 74_000;

const inOrder = ({ panes }: Dashboard): PaneHandle[] =>
  [...panes].sort((a, b) => a.bounds().left - b.bounds().left || a.bounds().top - b.bounds().top);

export function focusedPane(dashboard: Dashboard): PaneHandle | undefined {
  const { focus, view } = dashboard.getState();
  const panes = inOrder(dashboard);
  return panes.find(({ name }) => name === focus[view]) ?? panes.find(({ autoFocus }) => autoFocus);
}

/** A pane that has the arrows by itself is not pinned, so that they can pass on with the selection. */
export function giveFocus(dashboard: Dashboard, name: string): void {
  const panes = inOrder(dashboard);
  const isPinned = panes.some((pane) => pane.name === name) && panes.find(({ autoFocus }) => autoFocus)?.name !== name;
  dashboard.setState(focusOn(isPinned ? name : undefined));
}

/** After panes have come or gone. One that has gone gives the arrows back, unless a dialog only hides it. */
export function notePanes(dashboard: Dashboard): void {
  const { getState, setState, panes } = dashboard;
  const { focus, view, dialog, isSearchable } = getState();
  const all = [...panes];
  if (all.some(({ find }) => find) !== isSearchable) setState({ isSearchable: !isSearchable });
  if (focus[view] && !dialog && all.every(({ name }) => name !== focus[view])) setState(focusOn());
  if (isZoomed(getState()) && !dialog && !focusedPane(dashboard)) setState({ zoomed: undefined });
}

export function find(dashboard: Dashboard, text: string, direction: 1 | -1): void {
  const pane = [focusedPane(dashboard), ...inOrder(dashboard)].find((pane) => pane?.find);
  if (!pane?.find?.(text, direction)) dashboard.setState(hint(`"${text}" is not here.`));
}

const move =
  (by: number, unit: 'row' | 'page' = 'row'): KeyAction =>
  (dashboard) =>
    focusedPane(dashboard)?.move(by, unit);

const shiftFocus =
  (by: number): KeyAction =>
  (dashboard, state) => {
    if (isZoomed(state)) return dashboard.setState({ zoomed: undefined });
    const [panes, pane] = [inOrder(dashboard), focusedPane(dashboard)];
    const next = pane && panes[panes.indexOf(pane) + by];
    if (next) dashboard.setState(focusOn(next.name));
  };

const findNext = (direction: 1 | -1) => (dashboard: Dashboard, state: StoreState) =>
  find(dashboard, state.search, direction);

const noSearch = (state: StoreState) =>
  !(state.search && state.isSearchable) && `Search with ${keyFor(state, 'find')} first.`;

function copy(dashboard: Dashboard) {
  const { text = '', what } = focusedPane(dashboard)?.copy?.() ?? {};
  if (!text.trim()) return dashboard.setState(hint('There is nothing to copy here.'));
  if (Buffer.byteLength(text) > MOST_COPIED_BYTES)
    return dashboard.setState(hint('That is too long for a terminal to copy.'));
  dashboard.host.copy(plainText(text));
  const count = text.split('\n').length;
  dashboard.setState(
    showFeedback('done', `Copied ${what ?? (count > 1 ? `${count} lines` : `"${oneLine(text, 60)}"`)}.`),
  );
}

function toggleZoom(dashboard: Dashboard, state: StoreState): void {
  if (isZoomed(state)) dashboard.setState({ zoomed: undefined });
  else dashboard.setState(focusedPane(dashboard) ? { zoomed: state.view } : hint('There is no pane to zoom here.'));
}

export const PANE_KEYS: Key[] = [
  {
    action: 'up',
    keys: ['up', 'k'],
    help: 'Up. The wheel scrolls the pane under it, and a click selects.',
    run: move(-1),
  },
  { action: 'down', keys: ['down', 'j'], help: 'Down.', run: move(1) },
  { action: 'page-up', keys: ['pgup', 'ctrl+u'], help: 'A page up.', run: move(-1, 'page') },
  { action: 'page-down', keys: ['pgdn', 'space', 'ctrl+d'], help: 'A page down.', run: move(1, 'page') },
  { action: 'top', keys: ['home', 'g'], help: 'To the start.', run: move(-Infinity) },
  { action: 'bottom', keys: ['end', 'G'], help: 'To the end. A live text is followed again.', run: move(Infinity) },
  { action: 'left', keys: ['left', 'h'], help: 'Give the arrows to the pane before.', run: shiftFocus(-1) },
  { action: 'right', keys: ['right', 'l'], help: 'Give them to the next pane.', run: shiftFocus(1) },
  {
    action: 'find',
    keys: ['f', 'ctrl+f'],
    label: ({ view, search }) => !search && view !== 'main' && 'find',
    help: 'Search the text.',
    unless: ({ isSearchable }) => !isSearchable && 'There is no text to search here.',
    run: sets(openDialog({ kind: 'search' })),
  },
  { action: 'next-match', keys: ['n'], label: 'next', help: 'The next match.', unless: noSearch, run: findNext(1) },
  {
    action: 'previous-match',
    keys: ['N'],
    label: 'previous',
    help: 'The match before.',
    unless: noSearch,
    run: findNext(-1),
  },
  { action: 'copy', keys: ['y'], help: "Copy the selected entry, or the pane's text.", run: copy },
  {
    action: 'zoom',
    keys: ['z'],
    label: (state) => isZoomed(state) && 'unzoom',
    help: 'Give the pane the whole screen, and back.',
    run: toggleZoom,
  },
];
