// Lanes, other projects in the repository and the Human's git all write refs, and each must wait for the others' locks.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Project } from '../../base/project.ts';
import { tryGit, withSettings } from '../git/git.ts';
import { usesReftable } from './reftable.ts';
import { clearReftableLocks } from './stale-locks.ts';

const PATIENCE_MS = 15_000;
const ONE_TRY_MS = 500;
const PAUSE_MS = 50;
const IS_LOCKED = /\.lock': File exists|cannot lock references|data is locked|concurrent modification/;

/** The settings that have one call of git wait this long for a lock on refs. */
export const waitingForLocks = (ms: number): string[] =>
  ['core.filesRefLockTimeout', 'core.packedRefsTimeout', 'reftable.lockTimeout'].map((key) => `${key}=${ms}`);

let lastInLine: Promise<unknown> = Promise.resolve();

/** Carries out all of these commands of `git update-ref --stdin`, or none. */
export async function updateRefs(project: Project, commands: string[], flags: string[] = []): Promise<void> {
  if (commands.length === 0) return;
  const update = () => keepTrying(project, `${commands.join('\n')}\n`, flags);
  if (!usesReftable(project)) return update();
  // They all need the one lock, and a git that waits for a stale lock would pass for its holder.
  const turn = lastInLine.then(update);
  lastInLine = turn.catch(() => {});
  return turn;
}

async function keepTrying(project: Project, input: string, flags: string[]): Promise<void> {
  const command = [...withSettings(waitingForLocks(ONE_TRY_MS)), 'update-ref', ...flags, '--stdin'];
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(PAUSE_MS)) {
    const { ok, stderr } = await tryGit(project.root, command, { input, env: { LC_ALL: 'C' } });
    if (ok) return;
    if (!IS_LOCKED.test(stderr) || Date.now() > deadline) throw new Error(`git update-ref failed: ${stderr}`);
    await clearReftableLocks(project);
  }
}
