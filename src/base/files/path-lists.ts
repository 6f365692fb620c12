// Lists of paths that must fit in STATE.yaml. An entry that ends in a slash stands for all that is in that folder.

const [MAX_ENTRIES, MAX_CHARACTERS] = [200, 20_000];

const fits = (entries: string[]): boolean => entries.length <= MAX_ENTRIES && entries.join().length <= MAX_CHARACTERS;

/** The paths, or else their folders, as deep as fits. Nothing if even the top ones do not. */
export function byFolder(paths: string[]): string[] | undefined {
  if (fits(paths)) return paths;
  for (let depth = 4; depth > 0; depth--) {
    const top = new RegExp(`^([^/]*/){1,${depth}}`);
    const entries = [...new Set(paths.map((path) => top.exec(path)?.[0] ?? path))];
    if (fits(entries)) return entries;
  }
  return undefined;
}

/** As many as fit, for a list that only informs. */
export const abridged = (paths: string[]): string[] =>
  byFolder(paths) ?? paths.slice(0, 50).map((path) => path.slice(0, 300));

export const isAmong = (entries: string[], path: string): boolean =>
  entries.some((entry) => entry === path || (entry.endsWith('/') && path.startsWith(entry)));
