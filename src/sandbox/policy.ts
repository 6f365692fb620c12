// What one launch may see and change. It is saved with a run, so it holds paths and no secret.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { isWithin, realOrFuturePath } from '../base/files/paths.ts';
import type { ClosedNetwork } from './network/closed.ts';

/** Paths are absolute. The rest of the machine can be read and not changed. The deeper of two rules holds. */
export interface Policy {
  /** Empty inside. What is written there is lost. */
  hidden: string[];
  /** Empty inside, and a write there fails. */
  sealed: string[];
  read: string[];
  write: string[];
  standIns: StandIn[];
  /** The private temporary folder. */
  tmp: string;
  /** A folder that nothing inside can reach, for copies. */
  scratch: string;
  /** Open, if there is none. */
  network?: ClosedNetwork;
}

/** Something of Pitwall's own, which is seen in the place of the user's. */
export interface StandIn {
  path: string;
  from: string;
  writable: boolean;
}

export interface Mount {
  path: string;
  mode: 'hidden' | 'sealed' | 'read' | 'write';
  /** If it is not the path itself. */
  from?: string;
}

/** The rules that change something, outermost first. */
export function planMounts({ hidden, sealed, read, write, standIns }: Policy): Mount[] {
  const real = (paths: string[], mode: Mount['mode']): Mount[] =>
    paths.filter((path) => existsSync(path)).map((path) => ({ path: realpathSync(path), mode }));
  const covers = [...real(hidden, 'hidden'), ...real(sealed, 'sealed')].filter(({ path }) => path !== '/');
  const isCovered = (path: string) => covers.some((cover) => isWithin(cover.path, path));
  // A link in a hidden folder is gone with it, so what it led to is put in its place.
  const placeOf = (path: string) => (isCovered(inRealHome(path)) ? inRealHome(path) : realOrFuturePath(path));
  const shown = (paths: string[], mode: Mount['mode']): Mount[] =>
    paths
      .filter((path) => existsSync(path))
      .flatMap((path) => [placeOf(path), realpathSync(path)].map((each) => ({ path: each, mode })));
  const replaced = standIns.map(
    ({ path, from, writable }): Mount => ({ path: placeOf(path), from, mode: writable ? 'write' : 'read' }),
  );
  const wanted = [...covers, ...replaced, ...shown(read, 'read'), ...shown(write, 'write')];
  // Of two rules for one path, the later holds.
  const rules = [...new Map(wanted.map((mount) => [mount.path, mount])).values()];
  const mounts: Mount[] = [];
  for (const mount of rules.sort((a, b) => a.path.length - b.path.length))
    if (changesAnything(mount, mountOver(mounts, mount.path))) mounts.push(mount);
  return mounts;
}

/** The rule that decides for a path. */
export const mountOver = (mounts: Mount[], path: string): Mount =>
  mounts.findLast((mount) => isWithin(mount.path, path)) ?? { path: '/', mode: 'read' };

/** Whether the machine's own file at that place is seen. */
export const shows = ({ mode, from }: Mount): boolean => !from && (mode === 'read' || mode === 'write');

function changesAnything(mount: Mount, over: Mount): boolean {
  if (mount.mode === 'sealed') return over.mode !== 'sealed';
  if (mount.mode === 'hidden') return shows(over);
  if (!shows(over)) return true;
  // In a folder that is seen, there must be something to mount on, and no link on the way to it.
  const isPlain = existsSync(mount.path) && realpathSync(mount.path) === mount.path;
  return isPlain && (mount.from !== undefined || (mount.mode === 'write' && over.mode === 'read'));
}

function inRealHome(path: string): string {
  const home = homedir();
  if (isWithin(home, path)) return realOrFuturePath(home) + path.slice(home.length);
  // The top folder may be a link too, as /var/run and macOS's /tmp are.
  const top = /^\/(var\/run|[^/]+)/.exec(dirname(path))?.[0];
  return top ? realOrFuturePath(top) + path.slice(top.length) : path;
}
