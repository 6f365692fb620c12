// What may be taken from a login that a worker could write: new tokens for an entry that was there, and nothing else.
import { isDeepStrictEqual } from 'node:util';
import { type Table, tableAt } from './settings.ts';

/** The keys to replace in the user's file. An entry that they have changed since it was `given` stays as they have it. */
export function refreshedIn(copy: Table, given: Table, users: Table): Table {
  const changes = Object.keys(given)
    .filter((name) => isDeepStrictEqual(users[name], given[name]))
    .map((name) => (name === 'tokens' ? ofCodex(copy, tableAt(users, name)) : ofProvider(name, copy, users)));
  return Object.assign({}, ...changes);
}

function ofProvider(name: string, copy: Table, users: Table): Table {
  const [entry, { access, refresh, expires }] = [tableAt(users, name), tableAt(copy, name)];
  const isNew = entry.type === 'oauth' && access !== entry.access && typeof expires === 'number';
  return isNew && [access, refresh].every(isToken) ? { [name]: { ...entry, access, refresh, expires } } : {};
}

function ofCodex({ tokens, last_refresh }: Table, old: Table): Table {
  const { id_token, access_token, refresh_token } = tableAt(tokens);
  const isNew =
    access_token !== old.access_token && [id_token, access_token, refresh_token, last_refresh].every(isToken);
  return isNew ? { tokens: { ...old, id_token, access_token, refresh_token }, last_refresh } : {};
}

/** pi runs a value that starts with `!`. */
const isToken = (value: unknown): boolean => typeof value === 'string' && /^\w[!-~]*$/.test(value);
