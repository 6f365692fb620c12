// The programs on PATH work in a sandbox, wherever they were installed.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, normalize, resolve } from 'node:path';
import { orUndefined } from '../base/errors.ts';
import { isWithin } from '../base/files/paths.ts';
import { homes } from './home.ts';

// The system's folders hold no link into a home, and those of Windows are slow to list.
const NOT_LISTED = /^(\/usr)?\/s?bin\/?$|^\/mnt\/[a-z]\//;
const MARKS_OF_AN_INSTALL = ['lib', 'libexec', 'pyvenv.cfg', 'versions', 'packages'];
const MARKS_OF_OWN_WORK = ['.git', '.env', 'config'];

const MAX_SHIM_BYTES = 16_384;

const listed = new Map<string, { changedAt: number; paths: string[] }>();

export function programsOnPath(): string[] {
  const folders = process.env.PATH?.split(delimiter).filter((folder) => isAbsolute(folder) && !NOT_LISTED.test(folder));
  // PATH may name anything.
  return folders?.flatMap((folder) => orUndefined(() => neededBy(folder)) ?? []) ?? [];
}

function neededBy(folder: string): string[] {
  const changedAt = statSync(folder).mtimeMs;
  const known = listed.get(folder);
  if (known?.changedAt === changedAt) return known.paths;
  const links = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
  const installs = links.flatMap(({ name }) => installPaths(join(folder, name)));
  const paths = [...new Set([folder, ...around(join(folder, '.')), ...installs])];
  listed.set(folder, { changedAt, paths });
  return paths;
}

/** What a program needs in order to run: the package or the environment that it is part of, or else itself. */
export function installPaths(program: string): string[] {
  if (!existsSync(program)) return [];
  const hops = [program];
  // Each link on the way must be there too. A virtual environment's Python is one.
  for (let hop = program; lstatSync(hop).isSymbolicLink(); hops.push(hop))
    hop = resolve(realpathSync(dirname(hop)), readlinkSync(hop));
  const parts = [...hops, realpathSync(program)].flatMap((hop) => [hop, ...around(dirname(hop))]);
  const pythons = parts.filter((part) => existsSync(join(part, 'pyvenv.cfg'))).map((part) => join(part, 'bin/python'));
  const others = isPython(program) ? [] : pythons.filter((python) => !hops.includes(python));
  return [...new Set([...parts, ...others.flatMap(installPaths)])];
}

const isPython = (program: string): boolean => /^python[\d.]*$/.test(basename(program));

/** The packages that a small shell script starts, as those of pnpm and of some installers do. */
export function behindShim(program: string): string[] {
  const text = statSync(program).size < MAX_SHIM_BYTES ? readFileSync(program, 'utf8') : '';
  if (!/^#!.*sh\b/.test(text)) return [];
  const filled = text.replaceAll('$basedir', dirname(program)).replace(/\$HOME\b|\$\{HOME\}/g, homedir());
  const paths = filled.match(/(?<=["'])\/[^"':\n]+|(?<=[\s=:])\/[^\s"':]+/g) ?? [];
  return paths
    .filter((path) => path.includes('/node_modules/'))
    .flatMap((path) => [...around(normalize(path)), ...installPaths(path)]);
}

/** The install that a folder of programs belongs to. */
function around(folder: string): string[] {
  const modules = /^.*?\/(node_modules|\.pnpm|vendor(?=\/bin$))(?=\/|$)/.exec(folder)?.[0];
  if (modules) return [modules];
  const parent = dirname(folder);
  const has = (name: string) => existsSync(join(parent, name));
  const isShared = homes().some((home) => isWithin(parent, join(home, '.local')));
  if (isShared || !['bin', 'shims', 'condabin'].includes(basename(folder)) || !MARKS_OF_AN_INSTALL.some(has)) return [];
  // A project or the user's dotfiles may have such folders too, beside what is nobody's business.
  return MARKS_OF_OWN_WORK.some(has) ? [folder, ...MARKS_OF_AN_INSTALL.map((name) => join(parent, name))] : [parent];
}
