// Entries of an index, as lines for `git update-index --index-info`.
import type { Project } from '../../base/project.ts';
import type { Tracked } from '../checkout/checkout.ts';
import { fields, git, zBytes } from './git.ts';

/** The entries that put these paths back as they are now. */
export async function indexEntries(project: Project, paths: string[], anyHash: string): Promise<string[]> {
  if (paths.length === 0) return [];
  const present = fields(await git(project.root, ['ls-files', '-z', '--stage', '--', ...paths]));
  return paths.map((path) => present.find((entry) => pathOf(entry) === path) ?? absentEntry(path, anyHash));
}

/** The entry that removes a path. */
export const absentEntry = (path: string, anyHash: string): string => `0 ${'0'.repeat(anyHash.length)}\t${path}`;

export const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);

/** `git status` does not look at the file of one that is marked skip-worktree or assume-unchanged. */
export interface IndexEntry extends Tracked {
  mode: string;
  skipped: boolean;
  assumed: boolean;
}

const MOST_ARGUMENTS = 50;

/** The entries that the checkout's index has for these names. */
export async function entriesNamed({ root }: Project, names: string[]): Promise<IndexEntry[]> {
  if (names.length === 0) return [];
  // An argument must be text, and git tries every argument on every entry.
  const only = names.length <= MOST_ARGUMENTS && names.every((name) => /^[ -~]+$/.test(name)) ? names : [];
  const listed = await git(root, ['ls-files', '-z', '-v', '--stage', '--', ...only], { encoding: 'latin1' });
  const wanted = new Set(names);
  return fields(listed)
    .filter((line) => wanted.has(pathOf(line)))
    .map((line) => {
      const [tag = '', mode = '', blob = ''] = line.split(' ', 3);
      return { name: pathOf(line), mode, blob, skipped: /s/i.test(tag), assumed: /[a-z]/.test(tag) };
    });
}

export const isFlagged = ({ skipped, assumed }: IndexEntry): boolean => skipped || assumed;

/** As a line for `git update-index --index-info`, which leaves the entry without its flags. */
export const indexLine = ({ mode, blob, name }: IndexEntry): string => `${mode} ${blob}\t${name}`;

/** Gives their flags back to those of these entries that are still in the index. */
export async function restoreFlags(project: Project, flagged: IndexEntry[]): Promise<void> {
  const names = flagged.map(({ name }) => name);
  const now = await entriesNamed(project, names);
  const options = { skipped: '--skip-worktree', assumed: '--assume-unchanged' };
  for (const flag of ['skipped', 'assumed'] as const) {
    const had = new Set(flagged.filter((entry) => entry[flag]).map(({ name }) => name));
    const lost = now.filter((entry) => had.has(entry.name) && !entry[flag]).map(({ name }) => name);
    if (lost.length > 0)
      await git(project.root, ['update-index', options[flag], '-z', '--stdin'], { input: zBytes(lost) });
  }
}
