import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Whether a path is the folder or lies in it. Neither is resolved. */
export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** With the links resolved in as much of it as exists. */
export function realOrFuturePath(path: string): string {
  const missing: string[] = [];
  let existing = path;
  for (; !existsSync(existing); existing = dirname(existing)) missing.unshift(basename(existing));
  return join(realpathSync(existing), ...missing);
}
