import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { settingsIn } from '../base/files/data-files.ts';
import { readIfThere } from '../base/files/files.ts';
import { fields, git, tryGit } from '../lanes/git/git.ts';
import { NO_MONITOR, trackedLinkOut } from '../lanes/git/tracked-links.ts';

export type Survey = Awaited<ReturnType<typeof surveyProject>>;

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

/** A look at a project's files that runs none of its commands. Paths are relative to the project's folder. */
export async function surveyProject(dir: string) {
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
    /** `.`, `..` and so on, up to the top of the repository. */
    folders,
    /** The project's folder as seen from one of `folders`. */
    pathFrom: (folder: string) => names.slice(names.length - folders.indexOf(folder)).join('/'),
    /** Committed or not, but for the ignored ones. */
    files: fields(files),
    has,
    read: (path: string) => (has(path) && readIfThere(join(dir, path))) || '',
    toml: (path: string) => (has(path) ? settingsIn(join(dir, path)) : {}),
    /** A lane holds only what is committed. */
    isCommitted: (path: string) => inHead.has(posix.join(prefix, path)),
  };
}

export async function isIgnored(dir: string, path: string): Promise<boolean> {
  // check-ignore refuses literal pathspecs.
  const env = { GIT_LITERAL_PATHSPECS: '0' };
  return (await tryGit(dir, [...NO_MONITOR, 'check-ignore', '--quiet', path], { env })).ok;
}
