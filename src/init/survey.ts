import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { execa } from 'execa';
import { readIfThere } from '../base/files.ts';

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
  /** A lane holds only what is committed. */
  isCommitted(path: string): boolean;
}

/** What one kind of project needs in a fresh worktree. */
export interface Toolchain {
  name: string;
  manifest: string;
  setup: string[];
  gates: string[];
  /** A folder that its commands fill, and that git should ignore. */
  leaves?: string;
}

export async function surveyProject(dir: string): Promise<Survey> {
  const git = async (...args: string[]) => (await execa('git', args, { cwd: dir, maxBuffer: 2 ** 30 })).stdout;
  const [prefix, committed, files] = await Promise.all([
    git('rev-parse', '--show-prefix'),
    git('ls-tree', '-r', '-z', '--name-only', '--full-tree', 'HEAD'),
    git('ls-files', '-z', '--cached', '--others', '--exclude-standard'),
  ]);
  const names = prefix.split('/').filter(Boolean);
  const folders = ['.', ...names.map((_, index) => '../'.repeat(index + 1).slice(0, -1))];
  const inHead = new Set(committed.split('\0'));
  return {
    folders,
    pathFrom: (folder) => names.slice(names.length - folders.indexOf(folder)).join('/'),
    files: files.split('\0').filter(Boolean),
    has: (path) => existsSync(join(dir, path)),
    read: (path) => readIfThere(join(dir, path)) ?? '',
    isCommitted: (path) => inHead.has(posix.join(prefix, path)),
  };
}

export async function isIgnored(dir: string, path: string): Promise<boolean> {
  return !(await execa('git', ['check-ignore', '--quiet', path], { cwd: dir, reject: false })).failed;
}
