import type { Project } from '../base/project.ts';
import { FrozenEngine, giveOrder, isStillHolder, startEngine, URGENT_SILENCE_MS } from '../client/engine.ts';
import { signalIfThere } from '../exec/processes.ts';
import { liveRuns } from '../policy/context.ts';
import { currentState } from '../project/files.ts';
import { engineDied, type Holder } from '../project/lock.ts';
import { isTrusted } from '../project/trust.ts';

/** Pauses whatever state the engine is in. To pause `now`, one that is frozen is ended. */
export async function pauseWork(project: Project, now: boolean, say: (text: string) => void): Promise<string> {
  let died = engineDied(project);
  const order = { type: 'pause', now } as const;
  const reply = await giveOrder(project, order).catch((error: unknown) => {
    if (!now || !(error instanceof FrozenEngine)) throw error;
    died = true;
    endFrozen(project, error.holder, say);
    return giveOrder(project, order);
  });
  // What a dead engine left running needs another to end it and keep its work.
  const isLeft = died || liveRuns(currentState(project)).length > 0;
  if (isLeft && isTrusted(project)) await startEngine(project);
  return reply.text;
}

function endFrozen(project: Project, holder: Holder, say: (text: string) => void): void {
  if (!isStillHolder(project, holder)) return;
  // No other signal reaches a process that is stopped or stuck.
  signalIfThere(holder.pid, 'SIGKILL');
  say(
    `The engine (process ${holder.pid}) gave no sign of life for ${URGENT_SILENCE_MS / 1000} seconds, so it was ended.`,
  );
}
