import { readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ifReadable } from './place.ts';

/** Each link in a folder, with the path that it names. That may be missing, or another link. */
export function linksIn(folder: string): { name: string; target: string }[] {
  const entries = ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  const real = ifReadable(() => realpathSync(folder)) ?? folder;
  return entries.flatMap((entry) => {
    const written = entry.isSymbolicLink() && ifReadable(() => readlinkSync(join(folder, entry.name)));
    return written ? [{ name: entry.name, target: resolve(real, written) }] : [];
  });
}
