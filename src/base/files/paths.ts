import { accessSync, existsSync, lstatSync, type PathLike, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { orUndefined } from '../errors.ts';

/** Whether a path is the folder or lies in it. Neither is resolved. */
export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** `top`, then each folder on the way down to one in it. */
export function foldersDownTo(top: string, folder: string): string[] {
  const names = relative(top, folder).split('/').filter(Boolean);
  return [top, ...names.map((_, depth) => join(top, ...names.slice(0, depth + 1)))];
}

/** The folder and all that hold it, nearest first. */
export const upFrom = (folder: string): string[] =>
  folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))];

export const inHome = (path: string): string => join(homedir(), path);

/** The folder that a variable names, or else the usual one in the home folder. */
export const folderNamedBy = (variable: string, usual: string): string => process.env[variable] || inHome(usual);

export const expandHome = (path: string): string => path.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => homedir());

/** Of a link itself, and not of what it leads to. Nothing if there is no such path. */
export const linkStats = (path: PathLike): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** False also for a path that cannot be looked at. */
export const isFile = (path: string): boolean =>
  orUndefined(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;

export const isDirectory = (path: string): boolean => existsSync(`${path}/`);

export const canAccess = (path: string, mode: number): boolean =>
  orUndefined(() => accessSync(path, mode) ?? true) ?? false;

/** With the links resolved in as much of it as exists. */
export const realOrFuturePath = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realOrFuturePath(dirname(path)), basename(path));
