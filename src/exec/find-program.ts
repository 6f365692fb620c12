import { constants } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { canAccess, isFile } from '../base/files/paths.ts';

/** Where a shell would find the program. Nothing is run. */
export function findProgram(name: string): string | undefined {
  const folders = name.includes('/') ? [''] : (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => resolve(folder, name)).find((path) => isFile(path) && canAccess(path, constants.X_OK));
}
