import { setTimeout as sleep } from 'node:timers/promises';
import type { Project } from '../base/project.ts';
import { takeLock } from './lock.ts';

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
