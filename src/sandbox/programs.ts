// The programs on PATH work in a sandbox, wherever they were installed.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { isWithin } from '../base/paths.ts';
import { homes } from './home.ts';

// The system's folders hold no link into a home, and those of Windows are slow to list.
const NOT_LISTED = /^(\/usr)?\/s?bin\/?$|^\/mnt\/[a-z]\//;
const MARKS_OF_AN_INSTALL = ['lib', 'libexec', 'pyvenv.cfg', 'versions'];

const listed = new Map<string, { changedAt: number; paths: string[] }>();

export function programsOnPath(): string[] {
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !NOT_LISTED.test(folder));
  return folders.flatMap((folder) => {
    try {
      const changedAt = statSync(folder).mtimeMs;
      const known = listed.get(folder);
      const paths = known?.changedAt === changedAt ? known.paths : neededBy(folder);
      listed.set(folder, { changedAt, paths });
      return paths;
    } catch {
      // PATH may name anything.
      return [];
    }
  });
}

function neededBy(folder: string): string[] {
  const links = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
  const installs = links.flatMap(({ name }) => installOf(join(folder, name)));
  return [...new Set([folder, rootOf(join(folder, '.')) ?? folder, ...installs])];
}

/** What a program needs in order to run: the package or the environment that it is part of, or else itself. */
export function installOf(program: string): string[] {
  if (!existsSync(program)) return [];
  const real = realpathSync(program);
  const root = rootOf(dirname(real)) ?? real;
  // A virtual environment runs on a Python that lies elsewhere.
  const python = join(root, 'bin/python');
  const isBorrowed =
    existsSync(join(root, 'pyvenv.cfg')) && existsSync(python) && !isWithin(root, realpathSync(python));
  return [root, ...(isBorrowed ? installOf(python) : [])];
}

function rootOf(folder: string): string | undefined {
  const modules = /^.*?\/node_modules(?=\/|$)/.exec(folder)?.[0];
  if (modules) return modules;
  const parent = dirname(folder);
  const isShared = homes().some((home) => isWithin(parent, join(home, '.local')));
  const isInstall =
    ['bin', 'shims'].includes(basename(folder)) && MARKS_OF_AN_INSTALL.some((name) => existsSync(join(parent, name)));
  return isInstall && !isShared ? parent : undefined;
}
