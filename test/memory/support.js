import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { FileError } from '../../src/base/errors.ts';

export const SEED = Number(process.env.SEED ?? 20_261_225);
export const RUNS = Number(process.env.RUNS ?? 400);

/** A folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pitwall-files-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** The located problem that `act` throws, or nothing. Any other error fails the test. */
export function problemOf(act) {
  try {
    act();
  } catch (error) {
    if (error instanceof FileError) return error.problem;
    throw error;
  }
}

/** The ways that editors save one text. */
export const SAVED_AS = {
  'Windows line endings': (text) => text.replaceAll('\n', '\r\n'),
  'old Mac line endings': (text) => text.replaceAll('\n', '\r'),
  'a byte order mark': (text) => `\ufeff${text}`,
  'no final newline': (text) => text.trimEnd(),
  'trailing spaces': (text) => text.replaceAll('\n', '  \n'),
};
