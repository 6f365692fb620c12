import { posix } from 'node:path';
import type { Project } from '../base/project.ts';
import { fields, git } from '../lanes/git/git.ts';
import { fromProject } from '../lanes/git/repository.ts';
import { type Change, readFromTree } from '../lanes/git/trees.ts';

const MAX_READ_FILES = 200;
const SHORTEST_LINE = 4;

/** For each file that was moved, its old path and its new ones, if `isKept` would keep only some of them. */
export async function splitRenames(
  project: Project,
  [from, to]: [string, string],
  changes: Change[],
  isKept: (path: string) => boolean,
): Promise<string[][]> {
  const [deleted = [], added = []] = ['deleted', 'added'].map((wanted) =>
    changes.flatMap(({ path, status }) => (status === wanted ? path : [])),
  );
  const isMixed = (kept: boolean) =>
    deleted.some((path) => isKept(path) === kept) && added.some((path) => isKept(path) !== kept);
  if (!isMixed(true) && !isMixed(false)) return [];
  const query = ['diff-tree', '-r', '-z', '-M', '-l10000', '--diff-filter=R', '--name-status', from, to];
  const [output, olds, news] = await Promise.all([
    git(project.root, query),
    readFromTree(project, from, deleted.slice(0, MAX_READ_FILES)),
    readFromTree(project, to, added.slice(0, MAX_READ_FILES)),
  ]);
  const parts = fields(output).map((path) => fromProject(project, path));
  const isAdded = new Set(added);
  const byContent = new Map(
    parts.flatMap((old, at) => (at % 3 === 1 && isAdded.has(parts[at + 1] ?? '') ? [[old, parts[at + 1]]] : [])),
  );
  const byName = new Map(added.map((path) => [posix.basename(path), path]));
  const pieces = new Map([...news].map(([path, text]) => [path, linesIn(text)]));
  return deleted.flatMap((old) => {
    // One that was rewritten too is known by its name, and one that was cut up by its lines.
    const renamed = byContent.get(old) ?? byName.get(posix.basename(old));
    const moved = renamed ? [renamed] : piecesOf(linesIn(olds.get(old) ?? ''), pieces);
    return moved.some((path) => isKept(path) !== isKept(old)) ? [[old, ...moved]] : [];
  });
}

const linesIn = (text: string): Set<string> =>
  new Set(
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(({ length }) => length >= SHORTEST_LINE),
  );

/** The files that are mostly made of these lines, if between them they hold at least half. */
function piecesOf(lines: Set<string>, files: Map<string, Set<string>>): string[] {
  const shared = [...files].map(([path, own]) => ({ path, own, same: [...own].filter((line) => lines.has(line)) }));
  const pieces = shared.filter(({ own, same }) => same.length > 0 && same.length * 2 >= own.size);
  return new Set(pieces.flatMap(({ same }) => same)).size * 2 >= lines.size ? pieces.map(({ path }) => path) : [];
}
