// omp keeps its logins in SQLite, where a key may be a command, so no worker may write that file. A run gets a copy, and
// only refreshed tokens are taken back. Node 20 has no SQLite, but omp runs on Bun.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { capture } from '../../../exec/capture.ts';
import { findProgram } from '../../../exec/find-program.ts';
import type { RunRequest } from '../../adapter.ts';

const FILES = ['agent.db', 'agent.db-wal', 'agent.db-shm'];
const TIMEOUT_MS = 10_000;

const TAKE_BACK = `
const { Database } = require('bun:sqlite');
const [copy, real] = [process.env.COPY, process.env.REAL].map((path) => new Database(path, { readwrite: true }));
real.run('PRAGMA busy_timeout = 5000');
const isToken = (value) => typeof value === 'string' && /^\\w[!-~]*$/.test(value);
for (const row of copy.query("SELECT id, data FROM auth_credentials WHERE credential_type = 'oauth'").all()) {
  const { access, refresh, expires } = JSON.parse(row.data);
  if (isToken(access) && isToken(refresh) && typeof expires === 'number')
    real.run(
      "UPDATE auth_credentials SET data = json_set(data, '$.access', ?1, '$.refresh', ?2, '$.expires', ?3) " +
        "WHERE id = ?4 AND credential_type = 'oauth' AND json_extract(data, '$.expires') < ?3",
      [access, refresh, expires, row.id],
    );
}`;

/** Where the run's copy of each file is kept, by the user's path. */
export function copiesOfLogins(folder: string, { sandbox, id }: RunRequest): Record<string, string> {
  if (!sandbox || !existsSync(join(folder, 'agent.db'))) return {};
  return Object.fromEntries(FILES.map((name) => [join(folder, name), join(sandbox.scratch, `${id}-${name}`)]));
}

export async function takeBackTokens(folder: string, request: RunRequest): Promise<void> {
  const copies = Object.values(copiesOfLogins(folder, request)).filter((path) => existsSync(path));
  if (copies.some((path) => readFileSync(path).includes('"refresh"'))) {
    // A compiled omp is Bun itself, when asked.
    const env = { BUN_BE_BUN: '1', COPY: copies[0], REAL: join(folder, 'agent.db') };
    await capture(findProgram('bun') ?? 'omp', ['-e', TAKE_BACK], { cwd: '/', env, timeout: TIMEOUT_MS });
  }
  for (const path of copies) rmSync(path, { force: true });
}
