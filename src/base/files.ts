import { readFileSync } from 'node:fs';
import { hasCode } from './errors.ts';

/** A file's text, or nothing if there is no such file. */
export function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}
