// The programs on PATH work in a sandbox, wherever they were installed.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, normalize } from 'node:path';
import { isWithin } from '../base/paths.ts';
import { homes } from './home.ts';

// The system's folders hold no link into a home, and those of Windows are slow to list.
const NOT_LISTED = /^(\/usr)?\/s?bin\/?$|^\/mnt\/[a-z]\//;
const MARKS_OF_AN_INSTALL = ['lib', 'libexec', 'pyvenv.cfg', 'versions'];

const MAX_SHIM_BYTES = 16_384;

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

/** The packages that a small shell script starts, as those of pnpm and of some installers do. */
export function behindShim(program: string): string[] {
  const text = statSync(program).size < MAX_SHIM_BYTES ? readFileSync(program, 'utf8') : '';
  if (!/^#!.*sh\b/.test(text)) return [];
  const filled = text.replaceAll('$basedir', dirname(program)).replace(/\$HOME\b|\$\{HOME\}/g, homedir());
  const paths = filled.match(/(?<=["'])\/[^"':\n]+|(?<=[\s=:])\/[^\s"':]+/g) ?? [];
  return paths
    .filter((path) => path.includes('/node_modules/'))
    .flatMap((path) => [rootOf(normalize(path)) ?? path, ...installOf(path)]);
}

function rootOf(folder: string): string | undefined {
  const modules = /^.*?\/(node_modules|\.pnpm)(?=\/|$)/.exec(folder)?.[0];
  if (modules) return modules;
  const parent = dirname(folder);
  const isShared = homes().some((home) => isWithin(parent, join(home, '.local')));
  const isInstall =
    ['bin', 'shims'].includes(basename(folder)) && MARKS_OF_AN_INSTALL.some((name) => existsSync(join(parent, name)));
  return isInstall && !isShared ? parent : undefined;
}
