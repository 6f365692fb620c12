// The lock is a folder with one file, named after its holder. It lies in the git directory, where every
// terminal finds it whatever its environment, and where no cleaning of logs or ignored files takes it away.

import { existsSync, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digestOf } from '../base/data.ts';
import { withDiskAdvice } from '../base/error-log.ts';
import { hasCode, UsageError } from '../base/errors.ts';
import { namesIn, readIfThere } from '../base/files/files.ts';
import type { Project } from '../base/project.ts';
import { processIdentity } from '../exec/processes.ts';

export interface Holder {
  pid: number;
  alive: boolean;
  /** Where an engine takes orders. A command that holds the lock for a moment has none. */
  socket?: string;
  file: string;
}

/** Gives the way to release it, or nothing while a live process holds it. A dead holder's lock is taken at once. */
export function takeLock(project: Project, socket = ''): (() => void) | undefined {
  const holder = holderOf(project);
  if (holder?.alive) return undefined;
  const [lock, name] = [lockPath(project), nameOf(process.pid)];
  const draft = `${lock}.${name}`;
  try {
    // Only the dead holder's own file goes, so two takers cannot remove each other's.
    if (holder) rmSync(holder.file, { force: true });
    if (holder?.socket) removeSocket(holder.socket);
    mkdirSync(draft, { recursive: true });
    writeFileSync(join(draft, name), socket);
    // A rename replaces an empty folder, and fails on one that has a holder.
    renameSync(draft, lock);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft, { recursive: true });
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST')) return undefined;
    throw new UsageError(`Pitwall cannot take its lock in ${project.commonDir}. ${withDiskAdvice(error)}`);
  }
  removeDeadDrafts(lock);
  return () => rmSync(join(lock, name), { force: true });
}

export function holderOf(project: Project): Holder | undefined {
  const [name] = namesIn(lockPath(project));
  if (!name) return undefined;
  const [pid, file] = [Number.parseInt(name, 10), join(lockPath(project), name)];
  return { pid, alive: name === nameOf(pid), socket: readIfThere(file) || undefined, file };
}

export function isEngineUp(project: Project): boolean {
  const holder = holderOf(project);
  return Boolean(holder?.socket && holder.alive);
}

export function engineDied(project: Project): boolean {
  const holder = holderOf(project);
  return Boolean(holder?.socket && !holder.alive);
}

export const lockPath = (project: Project): string => join(project.commonDir, 'pitwall', `${project.key}.lock`);

const nameOf = (pid: number): string => `${pid}-${digestOf(processIdentity(pid) ?? 'gone')}`;

function removeSocket(path: string): void {
  if (existsSync(path) && lstatSync(path).isSocket()) rmSync(path, { force: true });
}

function removeDeadDrafts(lock: string): void {
  const prefix = `${basename(lock)}.`;
  for (const draft of namesIn(dirname(lock)).filter((name) => name.startsWith(prefix))) {
    const name = draft.slice(prefix.length);
    if (name !== nameOf(Number.parseInt(name, 10))) rmSync(`${lock}.${name}`, { recursive: true, force: true });
  }
}

const POLL_MS = 25;

/** Git lets two merges into one checkout overlap, and the loser leaves its files behind. */
export const inTurnToLand = <Result>(project: Project, act: () => Promise<Result>): Promise<Result> =>
  inTurn(project, 'turn-to-land', act);

/** Waits until nobody in the repository, in this process or another, is acting under the same name. */
export async function inTurn<Result>(
  project: Project,
  name: string,
  act: () => Promise<Result>,
  { signal, onWait }: { signal?: AbortSignal; onWait?(): void } = {},
): Promise<Result> {
  for (let tries = 0; ; await sleep(POLL_MS, undefined, { signal })) {
    const release = takeLock({ ...project, key: name });
    if (release) return act().finally(release);
    if (tries++ === 0) onWait?.();
  }
}
