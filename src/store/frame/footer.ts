import { fit, measure } from '../../base/styled/lines.ts';
import { dim, keycap, type Text } from '../../base/styled/style.ts';
import { type Key, keyName } from '../keys/key.ts';
import { activeKeys, LAST_KEYS } from '../keys/table.ts';
import type { State } from '../state.ts';
import { viewOf } from '../views/registry.ts';

// What moves the work is named before what a view offers.
const FIRST = ['!', 's', 'p', 'P', 'tab', 'esc', '+'];

/** The keys that do something now, as many as fit. */
export function footerRow(state: State): Text {
  const { dialog, size } = state;
  const active = activeKeys(state);
  const typing = !dialog && viewOf(state).type;
  const hintOf = (row: Key): Text => {
    const key = row.keys.find((key) => !typing || !/^\p{L}$/u.test(key));
    if (!key || active.find(({ keys }) => keys.includes(key)) !== row) return undefined;
    const label = typeof row.label === 'function' ? row.label(state) : row.label;
    return label && !row.unless?.(state) && keyHint(key === ']' ? '[ ]' : keyName(key), label);
  };
  const rank = ({ keys }: Key) => (!dialog && FIRST.includes(keys[0] ?? '') ? 0 : 1);
  const hints = active
    .filter((row) => !LAST_KEYS.includes(row))
    .sort((a, b) => rank(a) - rank(b))
    .map(hintOf);
  const last = dialog ? [] : LAST_KEYS.map(hintOf);
  const shown: Text[] = [];
  for (const hint of [...hints, ...(dialog?.words?.more ?? []).map(([key, label]) => keyHint(key, label))]) {
    if (measure([shown, hint, last]) < size.width) shown.push(hint);
  }
  return fit([shown, last], size.width);
}

export const keyHint = (key: string, label: string): Text => [' ', keycap(key), ' ', dim(label), ' '];
