import { accessSync, existsSync, lstatSync, type PathLike, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { attempt } from '../errors.ts';

/** Whether a path is the folder or lies in it. Neither is resolved. */
export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** `top`, then each folder on the way down to one in it. */
export function foldersDownTo(top: string, folder: string): string[] {
  const names = relative(top, folder).split('/').filter(Boolean);
  return [top, ...names.map((_, depth) => join(top, ...names.slice(0, depth + 1)))];
}

export const inHome = (path: string): string => join(homedir(), path);

/** The folder that a variable names, or else the usual one in the home folder. */
export const folderNamedBy = (variable: string, usual: string): string => process.env[variable] || inHome(usual);

export const expandHome = (path: string): string => path.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => homedir());

/** Of a link itself, and not of what it leads to. Nothing if there is no such path. */
export const linkStats = (path: PathLike): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** False also for a path that cannot be looked at. */
export const isFile = (path: string): boolean =>
  attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;

export const isDirectory = (path: string): boolean => existsSync(`${path}/`);

export const canAccess = (path: string, mode: number): boolean =>
  attempt(() => accessSync(path, mode) ?? true) ?? false;

/** With the links resolved in as much of it as exists. */
export function realOrFuturePath(path: string): string {
  const missing: string[] = [];
  let existing = path;
  for (; !existsSync(existing); existing = dirname(existing)) missing.unshift(basename(existing));
  return join(realpathSync(existing), ...missing);
}
