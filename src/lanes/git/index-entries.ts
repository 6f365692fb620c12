// Entries of an index, as lines for `git update-index --index-info`.
import type { Project } from '../../base/project.ts';
import { fields, git } from './git.ts';

/** The entries that put these paths back as they are now. */
export async function indexEntries(project: Project, paths: string[], anyHash: string): Promise<string[]> {
  if (paths.length === 0) return [];
  const present = fields(await git(project.root, ['ls-files', '-z', '--stage', '--', ...paths]));
  return paths.map((path) => present.find((entry) => pathOf(entry) === path) ?? absentEntry(path, anyHash));
}

/** The entry that removes a path. */
export const absentEntry = (path: string, anyHash: string): string => `0 ${'0'.repeat(anyHash.length)}\t${path}`;

export const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
