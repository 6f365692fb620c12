import { posix } from 'node:path';
import type { Project } from '../base/project.ts';
import { fields, git } from '../lanes/git.ts';
import { fromProject } from '../lanes/repository.ts';
import type { Change } from '../lanes/trees.ts';

/** Both paths of each rename of which `isKept` would keep one half. A file that was rewritten too is known by its name. */
export async function splitRenames(
  project: Project,
  [from, to]: [string, string],
  changes: Change[],
  isKept: (path: string) => boolean,
): Promise<[string, string][]> {
  const [deleted = [], added = []] = ['deleted', 'added'].map((wanted) =>
    changes.flatMap(({ path, status }) => (status === wanted ? path : [])),
  );
  const isMixed = (kept: boolean) =>
    deleted.some((path) => isKept(path) === kept) && added.some((path) => isKept(path) !== kept);
  if (!isMixed(true) && !isMixed(false)) return [];
  const query = ['diff-tree', '-r', '-z', '-M', '-l10000', '--diff-filter=R', '--name-status', from, to];
  const parts = fields(await git(project.root, query)).map((path) => fromProject(project, path));
  const byContent = new Map(parts.flatMap((old, at) => (at % 3 === 1 ? [[old, parts[at + 1]]] : [])));
  const byName = new Map(added.map((path) => [posix.basename(path), path]));
  const isAdded = new Set(added);
  return deleted.flatMap((old): [string, string][] => {
    const renamed = byContent.get(old) ?? byName.get(posix.basename(old));
    return renamed && isAdded.has(renamed) && isKept(old) !== isKept(renamed) ? [[old, renamed]] : [];
  });
}
