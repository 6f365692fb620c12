import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const [PROFILE_MARK, MAX_DEPTH] = ['.fingerprint', 2];

/**
 * Cargo checks what is in `deps`, but never deletes the programs that it has copied out of there, so one that the project
 * no longer builds would still run. It copies the others out again at no cost.
 */
export function dropCargoPrograms(folder: string, depth = 0): void {
  if (depth === 0 && !existsSync(join(folder, '.rustc_info.json'))) return;
  const entries = readdirSync(folder, { withFileTypes: true });
  const isProfile = entries.some(({ name }) => name === PROFILE_MARK);
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (isProfile ? !entry.isDirectory() || entry.name === 'examples' : entry.name === 'doc')
      rmSync(path, { recursive: true });
    else if (!isProfile && entry.isDirectory() && depth < MAX_DEPTH) dropCargoPrograms(path, depth + 1);
  }
}
