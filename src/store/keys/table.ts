import { fit, type Line, spacedOut, widest } from '../../base/styled/lines.ts';
import { accent, bold, dim } from '../../base/styled/style.ts';
import { DIALOG_KEYS } from '../dialogs/keys.ts';
import { back, read } from '../navigation.ts';
import type { State } from '../state.ts';
import { VIEWS, viewOf } from '../views/registry.ts';
import { GLOBAL_KEYS, QUIT_KEY } from './global-keys.ts';
import { type Key, keyName } from './key.ts';
import { PANE_KEYS } from './pane-keys.ts';

interface Section {
  title: string;
  about?: string;
  keys: Key[];
}

const VIEW_KEYS: Key[] = VIEWS.flatMap(({ name, title, about, opens }): Key[] => {
  if (!opens) return [];
  return [
    { keys: opens, help: `${title}: ${about}`, run: ({ setState }) => setState({ view: name, trail: [], search: '' }) },
  ];
});

const HELP_KEY: Key = {
  keys: ['?'],
  label: 'help',
  help: 'Every key.',
  run({ setState }, state) {
    const lines = helpLines(viewOf(state).title);
    setState(
      state.view === 'reader' && state.reading?.title === 'Keys'
        ? back(state)
        : read(state, 'Keys', () => lines, 'Help'),
    );
  },
};

/** Always in sight, however narrow the footer. */
export const LAST_KEYS = [HELP_KEY, QUIT_KEY];

export const KEY_TABLE: Section[] = [
  { title: 'Anywhere', keys: [...GLOBAL_KEYS, ...LAST_KEYS] },
  { title: 'Views', keys: VIEW_KEYS },
  { title: 'In any pane', keys: PANE_KEYS },
  ...VIEWS.filter(({ keys }) => keys.length > 0),
  { title: 'In a dialog', keys: DIALOG_KEYS },
];

/** The rows that apply now. Where two have the same key, the first wins. */
export const activeKeys = (state: State): Key[] =>
  state.dialog ? DIALOG_KEYS : [...viewOf(state).keys, ...PANE_KEYS, ...GLOBAL_KEYS, ...VIEW_KEYS, ...LAST_KEYS];

function helpLines(first: string): Line[] {
  const names = ({ keys }: Key) => keys.map(keyName).join(' ');
  const sections = KEY_TABLE.toSorted((a, b) => Number(b.title === first) - Number(a.title === first));
  return spacedOut(
    sections.map(({ title, about, keys }) => [
      [bold(title), about && dim(`  ${about}`)],
      ...keys.map((key) => ({
        lead: ['  ', fit(accent(names(key)), Math.max(10, widest(keys.map(names)))), '  '],
        body: key.help,
      })),
    ]),
  );
}
