// `run` in a terminal: print what the engine does until there is nothing more to wait for.
import { setTimeout as sleep } from 'node:timers/promises';
import { FileError, UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { enginesLastWords, enginesTrouble, giveOrder } from '../engine/client.ts';
import type { JournalEntry } from '../engine/journal.ts';
import { engineDied, isEngineUp } from '../engine/lock.ts';
import { currentStatus } from '../engine/public-status.ts';
import type { Status } from '../policy/status.ts';

export interface Following {
  news(): JournalEntry[];
  print(entry: JournalEntry): void;
  say(text: string): void;
  /** Stay while the work waits for the Human. */
  wait: boolean;
  onWaiting(status: Status): void;
}

const POLL_MS = 25;
const LOOK_EVERY = 20;

export async function follow(project: Project, following: Following): Promise<Status> {
  const stopListening = pauseOnSignals(project, following.say);
  try {
    return await untilSettled(project, following);
  } finally {
    stopListening();
  }
}

async function untilSettled(project: Project, { news, print, wait, onWaiting }: Following): Promise<Status> {
  for (let turn = 1; ; turn++) {
    // In this order, all that an engine wrote before it ended is printed.
    const up = isEngineUp(project);
    const entries = news();
    for (const entry of entries) if (entry.type !== 'settled') print(entry);
    if (!up && engineDied(project)) {
      throw new Error(
        `The engine ended unexpectedly. Nothing is lost: \`pitwall run\` goes on. ${enginesLastWords(project)}`.trim(),
      );
    }
    const trouble = up && !wait && turn % LOOK_EVERY === 0 ? await enginesTrouble(project) : undefined;
    if (trouble)
      throw new UsageError(`${trouble}\nThe work is held, and goes on by itself if you mend this within ten minutes.`);
    const status = !up || entries.some(({ type }) => type === 'settled') ? statusUnlessSaving(project, up) : undefined;
    if (status?.state === 'waiting' && wait && up) onWaiting(status);
    else if (status && status.state !== 'running') return status;
    await sleep(POLL_MS);
  }
}

/** While there is an engine, it judges whether a file is broken or only half saved. */
function statusUnlessSaving(project: Project, engineUp: boolean): Status | undefined {
  try {
    return currentStatus(project);
  } catch (error) {
    if (engineUp && error instanceof FileError) return undefined;
    throw error;
  }
}

function pauseOnSignals(project: Project, say: (text: string) => void): () => void {
  let interrupts = 0;
  const pause = (now: boolean) =>
    giveOrder(project, { type: 'pause', now }).catch((error: Error) => say(error.message));
  const handlers = {
    SIGINT: () => {
      if (interrupts === 0) say('Press Ctrl-C again to stop at once, with the work kept.');
      return pause(interrupts++ > 0);
    },
    SIGTERM: () => pause(true),
    SIGHUP: () => {
      say('The terminal has gone, and the work goes on. `pitwall run` attaches again.');
      process.exit(129);
    },
  };
  for (const [signal, handler] of Object.entries(handlers)) process.on(signal, handler);
  return () => {
    for (const [signal, handler] of Object.entries(handlers)) process.off(signal, handler);
  };
}
