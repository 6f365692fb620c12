import type { Project } from '../../base/project.ts';
import type { Observer } from '../../commands/errands.ts';
import { pauseWork } from '../../commands/pause-work.ts';
import type { Io } from '../command.ts';

/** Runs a command that sets the engine to work. If it `stays`, it hears signals from when the engine starts. */
export async function withSignals<Result>(
  project: Project,
  { io, stays }: { io: Io; stays: boolean },
  act: (observer: Observer) => Promise<Result>,
): Promise<Result> {
  let stopListening: (() => void) | undefined;
  try {
    return await act({
      warn: (text) => io.err(`Warning: ${text}`),
      starting() {
        if (stays) stopListening = pauseOnSignals(project, io.err);
      },
    });
  } finally {
    stopListening?.();
  }
}

/** Ctrl-C pauses after the running workers, and a second one at once. Gives the way to stop listening. */
function pauseOnSignals(project: Project, say: (text: string) => void): () => void {
  let interrupts = 0;
  const pause = (now: boolean) => pauseWork(project, now, say).catch((error: Error) => say(error.message));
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
