import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** For a program to be tried in. The folder is empty at first, and is removed afterwards. */
export function inTemporaryFolder<Result>(name: string, use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), `pitwall-${name}-`)));
  return use(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
}
