// Every key, by section: the store's, and those that each view declares.

import { fit, type Line, spacedOut, widest } from '../src/base/styled/lines.ts';
import { accent, bold, dim } from '../src/base/styled/style.ts';
import type { OwnKeys } from '../src/config/types.ts';
import type { Dashboard, StateChange, StoreState } from '../src/store/dashboard.ts';
import { bindKeys, boundKeys, type KeyScope, keyFor } from '../src/store/keymap/bindings.ts';
import { GLOBAL_KEYS, QUIT_KEY } from '../src/store/keymap/global-keys.ts';
import { type Key, keyLabel, sets } from '../src/store/keymap/key.ts';
import { PANE_KEYS } from '../src/store/keymap/pane-keys.ts';
import { back, hint, openReader, show } from '../src/store/slices/navigation.ts';
import { DIALOG_KEYS } from './dialogs/Dialog.tsx';
import { Hold } from './hooks/use-keys.tsx';
import { WHEEL_ROWS } from './hooks/use-scroll.ts';
import { holdsPoint } from './hooks/use-size.ts';
import type { Input } from './terminal/keyboard.ts';
import * as all from './views/all.ts';
import type { View } from './views/view.ts';

const rank = ({ opens, name }: View): string => opens?.[0] ?? name;

/** Those with a tab come first, by their digit. */
export const VIEWS: View[] = Object.values(all).sort((a, b) => (rank(a) < rank(b) ? -1 : 1));

export const viewNamed = (name: string): View => VIEWS.find((view) => view.name === name) ?? all.board;

const VIEW_KEYS: Key[] = VIEWS.flatMap(({ name, title, about, opens }) =>
  opens ? [{ action: `view-${name}`, keys: opens, help: `${title}: ${about}`, run: sets(() => show(name)) }] : [],
);

/** Always in sight, however narrow the footer. */
export const LAST_KEYS: Key[] = [
  { action: 'help', keys: ['?'], label: 'help', help: 'Every key.', run: sets(toggleHelp) },
  QUIT_KEY,
];

/** A dialog's keys have no action, and cannot be rebound. */
type HelpRow = Pick<Key, 'keys' | 'help'> & { action?: string };

export const KEY_TABLE: { title: string; about?: string; keys: HelpRow[] }[] = [
  { title: 'Anywhere', keys: [...GLOBAL_KEYS, ...LAST_KEYS] },
  { title: 'Views', keys: VIEW_KEYS },
  { title: 'In any pane', keys: PANE_KEYS },
  ...VIEWS.filter(({ keys }) => keys.length > 0),
  { title: 'In a dialog', keys: DIALOG_KEYS },
];

/** The rows that apply in a view. Where two have the same key, the first wins. */
export const keysIn = (view: View): Key[] => [...view.keys, ...PANE_KEYS, ...GLOBAL_KEYS, ...VIEW_KEYS, ...LAST_KEYS];

export const KEY_SCOPES: KeyScope[] = VIEWS.map((view) => ({
  title: view.title,
  rows: keysIn(view).map(({ action, keys }) => ({ action, keys })),
}));

export const faultInKeys = (own: OwnKeys[]) => bindKeys(KEY_SCOPES, own).fault;

export const rowFor = (state: StoreState, key: string): Key | undefined =>
  keysIn(viewNamed(state.view)).find((row) => boundKeys(state, row).includes(key));

/** Acts on an input while no dialog is open. */
export function handleInput(dashboard: Dashboard, input: Input): unknown {
  const state = dashboard.getState();
  const view = viewNamed(state.view);
  if ('wheel' in input) return scrollUnder(dashboard, input);
  if ('paste' in input)
    return dashboard.setState(
      view.type?.(input.paste) ?? hint(`Pasted text is never taken as keys. Press ${keyFor(state, 'command')} first.`),
    );

  const { key, text } = input;
  const row = rowFor(state, key);
  if (view.type && text && (!row || /[\p{L} ]/u.test(text))) return dashboard.setState(view.type(text));
  const reason = row?.unless?.(state);
  if (reason) return dashboard.setState(hint(reason));
  const result = row?.run(dashboard, state);
  return row?.holdsKeys ? new Hold(result) : result;
}

function scrollUnder({ panes }: Dashboard, { wheel, x, y }: { wheel: number; x: number; y: number }): void {
  const pane = [...panes].find(({ bounds }) => holdsPoint(bounds(), { x, y }));
  pane?.move(pane.find ? wheel * WHEEL_ROWS : wheel, 'row');
}

function toggleHelp(state: StoreState): StateChange {
  if (state.view === 'reader' && state.reading?.kind === 'help') return back(state);
  const isHere = ({ title }: { title: string }) => Number(title === viewNamed(state.view).title);
  const sections = KEY_TABLE.toSorted((a, b) => isHere(b) - isHere(a));
  return openReader(state, {
    kind: 'help',
    title: 'Keys · the names at the right are for rebinding',
    lines: spacedOut(sections.map((section) => helpLines(state, section))),
  });
}

function helpLines(state: StoreState, { title, about, keys: rows }: (typeof KEY_TABLE)[number]): Line[] {
  const names = rows.map(({ action, keys }) =>
    (action ? boundKeys(state, { action, keys }) : keys).map(keyLabel).join(' '),
  );
  const width = Math.max(10, widest(names));
  return [
    [bold(title), about && dim(`  ${about}`)],
    ...rows.map(({ help, action }, index) => ({
      lead: ['  ', fit(accent(names[index]), width), '  '],
      body: help,
      end: dim(action),
    })),
  ];
}
