// Some logins cannot be mounted: those of pi and opencode can name code to run, and Codex replaces its file. A worker
// gets a copy, and only refreshed tokens are taken back. Runs share the copy, since a refresh token works once.
import { createHash } from 'node:crypto';
import {
  closeSync,
  constants,
  lstatSync,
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
import { userStateDir } from '../../../base/project.ts';
import type { StandIn } from '../../../sandbox/policy.ts';
import type { HarnessNeeds, Login } from '../../adapter.ts';
import { refreshedIn } from './refreshed.ts';
import { settingsIn, type Table, tableAt } from './settings.ts';

const { O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_TRUNC, O_WRONLY } = constants;
const LOOK_MS = 1000;

const watched = new Set<string>();

/** With the provider unknown, the harness chooses among all that it has a login for. */
export function loginIn(path: string, provider: string | undefined): HarnessNeeds {
  const entries = entriesOf({ path, provider });
  const isRefreshed = Object.values(entries).some((entry) => tableAt(entry).type === 'oauth');
  return isRefreshed ? { lent: [{ path, provider }] } : { edited: { [path]: JSON.stringify(entries) } };
}

export function lend(login: Login, scratch: string): StandIn[] {
  const { shared, copy } = filesOf(login);
  mkdirSync(shared, { recursive: true, mode: 0o700 });
  reconcile(login);
  // Nothing else that one worker has written there is left for the next.
  if (!isDeepStrictEqual(readCopy(copy), entriesOf(login))) writeCopy(copy, entriesOf(login));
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
  const { shared, copy, given } = filesOf(login);
  if (!lstatSync(shared, { throwIfNoEntry: false })) return;
  const users = settingsIn(login.path);
  const refreshed = refreshedIn(readCopy(copy), settingsIn(given), users);
  if (Object.keys(refreshed).length > 0) writeFileSync(login.path, textOf({ ...users, ...refreshed }));
  const entries = entriesOf(login);
  if (isDeepStrictEqual(settingsIn(given), entries)) return;
  if (!isDeepStrictEqual(readCopy(copy), entries)) writeCopy(copy, entries);
  writeFileSync(given, textOf(entries), { mode: 0o600 });
}

/** The user's own sessions need a new token at once, and not when the run ends. */
function watch(login: Login): void {
  const { copy } = filesOf(login);
  if (watched.has(copy)) return;
  watched.add(copy);
  // `watchFile` takes its first look later, and would miss a change made before then.
  const stamp = () => [copy, login.path].map((path) => lstatSync(path, { throwIfNoEntry: false })?.ctimeMs).join();
  let seen = '';
  const look = () => {
    try {
      const now = stamp();
      if (now !== seen) reconcile(login);
      seen = now;
    } catch {
      // The end of the run tries again.
    }
  };
  setInterval(look, LOOK_MS).unref();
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

function readCopy(path: string): Table {
  try {
    return tableAt(JSON.parse(withCopy(path, O_RDONLY, (file) => readFileSync(file, 'utf8'))));
  } catch {
    return {};
  }
}

/** In place, since other runs have it mounted. */
function writeCopy(path: string, entries: Table): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path, { recursive: true, force: true });
  withCopy(path, O_WRONLY | O_CREAT | O_TRUNC, (file) => writeFileSync(file, textOf(entries)));
}

const textOf = (entries: Table): string => JSON.stringify(entries, null, 2);

/** opencode files an organisation's settings under their URL. */
const entriesOf = ({ path, provider }: Login): Table =>
  Object.fromEntries(
    Object.entries(settingsIn(path)).filter(([name]) => !provider || name === provider || name.includes('://')),
  );

function filesOf({ path, provider = '' }: Login) {
  const shared = join(userStateDir(), 'logins', createHash('sha256').update(`${path}\0${provider}`).digest('hex'));
  return { shared, copy: join(shared, 'auth.json'), given: `${shared}.given.json` };
}
