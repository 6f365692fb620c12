// Some logins cannot be mounted: those of pi and opencode can name code to run, and Codex replaces its file. A worker
// gets a copy, and only refreshed tokens are taken back. Runs share the copy, since a refresh token works once.
import { createHash } from 'node:crypto';
import {
  closeSync,
  constants,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Table, tableAt } from '../../../base/data.ts';
import { orUndefined } from '../../../base/errors.ts';
import { settingsIn } from '../../../base/files/data-files.ts';
import { linkStats } from '../../../base/files/paths.ts';
import { userStateDir } from '../../../base/project.ts';
import type { StandIn } from '../../../sandbox/policy.ts';
import type { HarnessNeeds, Login } from '../../adapter.ts';

const { O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_TRUNC, O_WRONLY } = constants;
const LOOK_MS = 1000;

const watched = new Set<string>();

/** With the provider unknown, the harness chooses among all that it has a login for. */
export function loginIn(path: string, provider: string | undefined): HarnessNeeds {
  const entries = lentEntries({ path, provider });
  const isRefreshed = Object.values(entries).some((entry) => tableAt(entry).type === 'oauth');
  return isRefreshed ? { lent: [{ path, provider }] } : { edited: { [path]: JSON.stringify(entries) } };
}

export function lend(login: Login, scratch: string): StandIn[] {
  const { shared, copy } = lentFiles(login);
  mkdirSync(shared, { recursive: true, mode: 0o700 });
  reconcile(login);
  // Nothing else that one worker has written there is left for the next.
  if (!isDeepStrictEqual(readCopy(copy), lentEntries(login))) writeCopy(copy, lentEntries(login));
  watch(login);
  const file = { path: login.path, from: copy, writable: true };
  if (!login.isReplaced) return [file];
  const folder = { path: shared, from: shared, writable: true };
  // On macOS each stand-in is a link already.
  if (process.platform === 'darwin') return [folder, file];
  const from = mkdtempSync(join(scratch, 'login-'));
  symlinkSync(copy, join(from, basename(login.path)));
  return [folder, { path: dirname(login.path), from, writable: true }];
}

export function takeBackAll({ lent = [] }: HarnessNeeds): void {
  for (const login of lent) reconcile(login);
}

/** Brings new tokens to the user's file, and their own changes to the copy. Safe to repeat. */
function reconcile(login: Login): void {
  const { shared, copy, given } = lentFiles(login);
  if (!linkStats(shared)) return;
  const users = settingsIn(login.path);
  const refreshed = refreshedIn(readCopy(copy), settingsIn(given), users);
  if (Object.keys(refreshed).length > 0) writeFileSync(login.path, asJson({ ...users, ...refreshed }));
  const entries = lentEntries(login);
  if (isDeepStrictEqual(settingsIn(given), entries)) return;
  if (!isDeepStrictEqual(readCopy(copy), entries)) writeCopy(copy, entries);
  writeFileSync(given, asJson(entries), { mode: 0o600 });
}

/** The user's own sessions need a new token at once, and not when the run ends. */
function watch(login: Login): void {
  const { copy } = lentFiles(login);
  if (watched.has(copy)) return;
  watched.add(copy);
  // `watchFile` takes its first look later, and would miss a change made before then.
  const stamp = () => [copy, login.path].map((path) => linkStats(path)?.ctimeMs).join();
  let seen = '';
  const look = () => {
    const now = stamp();
    if (now !== seen) reconcile(login);
    seen = now;
  };
  // After a failure, the end of the run tries again.
  setInterval(() => orUndefined(look), LOOK_MS).unref();
}

/** A worker may have put a link or a pipe in its place. */
function withCopy<T>(path: string, flags: number, use: (file: number) => T): T {
  const file = openSync(path, flags | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

const readCopy = (path: string): Table =>
  tableAt(orUndefined(() => JSON.parse(withCopy(path, O_RDONLY, (file) => readFileSync(file, 'utf8')))));

/** In place, since other runs have it mounted. */
function writeCopy(path: string, entries: Table): void {
  if (!linkStats(path)?.isFile()) rmSync(path, { recursive: true, force: true });
  withCopy(path, O_WRONLY | O_CREAT | O_TRUNC, (file) => writeFileSync(file, asJson(entries)));
}

const asJson = (entries: Table): string => JSON.stringify(entries, null, 2);

/** opencode files an organisation's settings under their URL. */
const lentEntries = ({ path, provider }: Login): Table =>
  Object.fromEntries(
    Object.entries(settingsIn(path)).filter(([name]) => !provider || name === provider || name.includes('://')),
  );

function lentFiles({ path, provider = '' }: Login) {
  const shared = join(userStateDir(), 'logins', createHash('sha256').update(`${path}\0${provider}`).digest('hex'));
  return { shared, copy: join(shared, 'auth.json'), given: `${shared}.given.json` };
}

// What may be taken from a login that a worker could write: new tokens for an entry that was there, and nothing else.
/** The keys to replace in the user's file. An entry that they have changed since it was `given` stays as they have it. */
function refreshedIn(copy: Table, given: Table, users: Table): Table {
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
