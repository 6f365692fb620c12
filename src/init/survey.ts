import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { settingsIn } from '../base/files/data-files.ts';
import { readIfThere } from '../base/files/files.ts';
import type { Table } from '../base/record.ts';
import { fields, git, tryGit } from '../lanes/git/git.ts';
import { NO_MONITOR, trackedLinkOut } from '../lanes/git/tracked-links.ts';

/** A look at a project's files that runs none of its commands. Paths are relative to the project's folder. */
export interface Survey {
  /** `.`, `..` and so on, up to the top of the repository. */
  folders: string[];
  /** The project's folder as seen from one of `folders`. */
  pathFrom(folder: string): string;
  /** Its files, committed or not, but for the ignored ones. */
  files: string[];
  has(path: string): boolean;
  /** Empty for a missing file. */
  read(path: string): string;
  /** Empty also for a broken one. */
  toml(path: string): Table;
  /** A lane holds only what is committed. */
  isCommitted(path: string): boolean;
}

/** What one kind of project needs in a fresh clone. */
export interface Toolchain {
  name: string;
  manifest: string;
  setup: string[];
  gates: string[];
  /** A folder that its commands fill, and that git should ignore. */
  leaves?: string;
  /** Folders whose contents it checks by itself, so that they can stay between proofs. */
  caches?: string[];
}

export async function surveyProject(dir: string): Promise<Survey> {
  const [prefix, committed, files] = await Promise.all([
    git(dir, ['rev-parse', '--show-prefix']),
    git(dir, ['ls-tree', '-r', '-z', '--name-only', '--full-tree', 'HEAD']),
    git(dir, [...NO_MONITOR, 'ls-files', '-z', '--cached', '--others', '--exclude-standard']),
  ]);
  const names = prefix.split('/').filter(Boolean);
  const folders = ['.', ...names.map((_, index) => '../'.repeat(index + 1).slice(0, -1))];
  const inHead = new Set(fields(committed));
  const has = (path: string) => !trackedLinkOut(join(dir, path)) && existsSync(join(dir, path));
  return {
    folders,
    pathFrom: (folder) => names.slice(names.length - folders.indexOf(folder)).join('/'),
    files: fields(files),
    has,
    read: (path) => (has(path) && readIfThere(join(dir, path))) || '',
    toml: (path) => (has(path) ? settingsIn(join(dir, path)) : {}),
    isCommitted: (path) => inHead.has(posix.join(prefix, path)),
  };
}

export async function isIgnored(dir: string, path: string): Promise<boolean> {
  // check-ignore refuses literal pathspecs.
  const env = { GIT_LITERAL_PATHSPECS: '0' };
  return (await tryGit(dir, [...NO_MONITOR, 'check-ignore', '--quiet', path], { env })).ok;
}
