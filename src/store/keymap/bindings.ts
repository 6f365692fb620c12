// The user's own keys, laid over the usual ones.

import { FileError } from '../../base/errors.ts';
import { lastCall } from '../../base/last-call.ts';
import { suggest } from '../../base/nearest.ts';
import { oneLine } from '../../base/text.ts';
import type { OwnKeys } from '../../config/types.ts';
import type { StoreState } from '../dashboard.ts';
import { type Key, keyLabel } from './key.ts';

type Binding = Pick<Key, 'action' | 'keys'>;

/** The rows that apply in one view. */
export interface KeyScope {
  title: string;
  rows: Binding[];
}

/** With a fault, every key is the usual one. */
export const bindKeys = lastCall((scopes: KeyScope[], written: OwnKeys[]) => {
  try {
    const own = new Map(written.map((entry) => [entry.action, readKeys(scopes, entry)]));
    // Of two that clash, the later is to blame.
    for (const entry of written.toReversed()) refuseClash(scopes, own, entry);
    return { own };
  } catch (fault) {
    if (fault instanceof FileError) return { own: new Map<string, string[]>(), fault };
    throw fault;
  }
});

export const keyFault = ({ keyScopes, files }: StoreState) => bindKeys(keyScopes, files.config.keys).fault;

export function boundKeys({ keyScopes, files }: StoreState, { action, keys }: Binding): string[] {
  const own = bindKeys(keyScopes, files.config.keys).own.get(action);
  return own ? [...own, ...keys.filter((key) => key === WAY_OUT)] : keys;
}

// Selectors ask at every change of the state. Of two rows with one action, the first is kept.
const rowsByAction = lastCall(
  (scopes: KeyScope[]) =>
    new Map(scopes.flatMap(({ rows }) => rows.map((row) => [row.action, row] as const)).reverse()),
);

/** What to press for an action, as a sentence names it. */
export function keyFor(state: StoreState, action: string): string {
  const row = rowsByAction(state.keyScopes).get(action);
  if (!row) throw new Error(`No key has the action "${action}".`);
  const [key] = boundKeys(state, row);
  return key ? keyLabel(key).replace(/^(esc|enter|tab)$/, capitalised) : `<${action}>`;
}

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

const WAY_OUT = 'ctrl+c';

const faultAt = ({ file, line }: OwnKeys, cause: string) => new FileError({ file, line, cause });

function readKeys(scopes: KeyScope[], entry: OwnKeys): string[] {
  const { action, written } = entry;
  const actions = scopes.flatMap(({ rows }) => rows.map((row) => row.action));
  if (!actions.includes(action)) {
    const help = suggest(action, actions, 'The help, on ?, names them all.');
    throw faultAt(entry, `There is no action "${oneLine(action, 40)}". ${help}`);
  }
  return written
    .filter((typed) => typed.toLowerCase() !== 'none')
    .map((typed) => {
      const key = keyNamed(typed);
      const wanted = 'Write a character, or a name such as ctrl+x, alt+x, shift+up, enter or f5.';
      if (!key) throw faultAt(entry, `"${oneLine(typed, 40)}" is no key that a terminal can send. ${wanted}`);
      if (key === WAY_OUT && action !== 'quit') throw faultAt(entry, `${WAY_OUT} always quits. Choose another key.`);
      return key;
    })
    .filter((key) => key !== WAY_OUT);
}

/** A view's own row may hide a general one only where it does so with the usual keys. */
function refuseClash(scopes: KeyScope[], own: Map<string, string[]>, entry: OwnKeys): void {
  for (const { title, rows } of scopes) {
    const mine = rows.filter(({ action }) => action === entry.action);
    const added = own.get(entry.action)?.filter((key) => mine.every(({ keys }) => !keys.includes(key))) ?? [];
    for (const { action, keys } of mine.length > 0 ? rows : []) {
      const key = action !== entry.action && (own.get(action) ?? keys).find((each) => added.includes(each));
      if (!key) continue;
      const mend = `Choose another key, or give "${action}" another.`;
      throw faultAt(entry, `In ${title}, ${key} would be both "${entry.action}" and "${action}". ${mend}`);
    }
  }
}

const SPELLINGS = new Map(
  Object.entries({
    ...{ escape: 'esc', return: 'enter', pageup: 'pgup', pagedown: 'pgdn', pgdown: 'pgdn', del: 'delete' },
    ...{ '↑': 'up', '↓': 'down', '←': 'left', '→': 'right' },
  }),
);
const TYPED = /^((?:(?:ctrl|control|alt|option|meta|shift)[-+ ])*)(.+)$/iu;
const MOVING = /^(?:up|down|left|right|home|end|pgup|pgdn|insert|delete|f[1-9]|f1[0-2])$/;
// Ctrl with H, I, J or M is the same byte as Backspace, Tab or Enter.
const SENDABLE =
  /^(?:enter|tab|esc|space|backspace|shift\+tab|alt\+(?:[a-z\d]|enter|space|backspace)|ctrl\+[a-gkln-z])$/;

/** The name under which the keyboard reports it. */
function keyNamed(typed: string): string | undefined {
  const [, held = '', rest = ''] = TYPED.exec(typed) ?? [];
  const name = SPELLINGS.get(rest.toLowerCase()) ?? rest.toLowerCase();
  if (!held && /^\P{C}$/u.test(name)) return rest;
  const modifiers = [
    /ctrl|control/i.test(held) && 'ctrl',
    /alt|option|meta/i.test(held) && 'alt',
    /shift/i.test(held) && 'shift',
  ].filter(Boolean);
  const key = [...modifiers, name].join('+');
  if (/^shift\+\p{L}$/u.test(key)) return name.toUpperCase();
  return SENDABLE.test(key) || (MOVING.test(name) && !key.includes('alt+shift')) ? key : undefined;
}
