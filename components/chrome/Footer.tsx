import { type Key, keyName } from '../../src/store/keymap/key.ts';
import type { State } from '../../src/store/state.ts';
import { useDashboard } from '../hooks/index.ts';
import { keysIn, LAST_KEYS, viewNamed } from '../key-table.ts';
import { type KeyHint, KeyHints } from '../ui/KeyHints.tsx';

// What moves the work is named before what a view offers.
const FIRST = ['!', 's', 'p', 'P', 'tab', 'esc', '+'];

/** The keys that do something now. */
export function Footer() {
  return <KeyHints {...useDashboard(footerHints)} />;
}

function footerHints(state: State): { hints: KeyHint[]; last: KeyHint[] } {
  const view = viewNamed(state.view);
  const active = keysIn(view);
  const hintFor = (row: Key): KeyHint[] => {
    const key = row.keys.find((key) => !view.type || !/^\p{L}$/u.test(key));
    if (!key || active.find(({ keys }) => keys.includes(key)) !== row) return [];
    const label = typeof row.label === 'function' ? row.label(state) : row.label;
    return label && !row.unless?.(state) ? [[key === ']' ? '[ ]' : keyName(key), label]] : [];
  };
  const rank = ({ keys }: Key) => (FIRST.includes(keys[0] ?? '') ? 0 : 1);
  const rows = active.filter((row) => row.label && !LAST_KEYS.includes(row)).sort((a, b) => rank(a) - rank(b));
  return { hints: rows.flatMap(hintFor), last: LAST_KEYS.flatMap(hintFor) };
}
