// The JSON lines that Pitwall's own programs speak: the builtin worker and the ACP client.
import { readFileSync, writeSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Outcome } from '../base/contract.ts';
import { describeUnexpected, readableStack } from '../base/error-log.ts';
import { orUndefined } from '../base/errors.ts';
import type { WorkerEvent, WorkerInput, WorkerOutput } from './events.ts';
import { failed } from './outcomes/failures.ts';
import type { RunRequest } from './runs/request.ts';
import { runFiles } from './runs/run-files.ts';

export interface Inbox {
  /** Nothing if the input closed before it came. */
  assignment: string | undefined;
  /** Grows as the Human sends notes. Whoever passes one on removes it. */
  notes: string[];
}

export interface OwnRun extends Inbox {
  request: RunRequest;
  runDir: string;
  emit(event: WorkerEvent): void;
}

/** Plays the run that a request's file describes, prints its outcome and exits. */
export async function serveRun(requestFile: string, play: (run: OwnRun) => Promise<Outcome>): Promise<void> {
  const runDir = dirname(resolve(requestFile));
  const emit = (output: WorkerOutput, done?: () => void) => process.stdout.write(`${JSON.stringify(output)}\n`, done);
  // Stdin, or a command left in the background, could keep the process alive for ever.
  const finish = (outcome: Outcome) => emit({ type: 'outcome', outcome }, () => process.exit());
  // Stderr is the one log that can be written from inside a sandbox.
  process.once('uncaughtException', (error) => {
    writeSync(2, `${readableStack(error)}\n`);
    finish(failed('crash', describeUnexpected(error, runFiles(runDir).stderr)));
  });
  const request: RunRequest = JSON.parse(readFileSync(requestFile, 'utf8'));
  finish(await play({ ...(await openInbox(process.stdin)), request, runDir, emit }));
}

function openInbox(input: Readable): Promise<Inbox> {
  const notes: string[] = [];
  let opened = false;
  return new Promise((resolve) => {
    const lines = createInterface({ input });
    lines.once('close', () => resolve({ assignment: undefined, notes }));
    lines.on('line', (line) => {
      // An engine that was killed while it appended a note leaves half a line.
      const text = orUndefined((): WorkerInput => JSON.parse(line))?.text;
      if (text === undefined) return;
      if (opened) notes.push(text);
      else resolve({ assignment: text, notes });
      opened = true;
    });
  });
}
