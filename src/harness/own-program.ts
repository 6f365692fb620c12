// The JSON lines that Pitwall's own programs speak: the builtin worker and the ACP client.
import { readFileSync, writeSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Outcome } from '../base/contract.ts';
import { describeUnexpected, readableStack } from '../base/error-log.ts';
import { orUndefined } from '../base/errors.ts';
import type { RunRequest, WorkerEvent, WorkerInput, WorkerOutput } from './adapter.ts';
import { failed } from './outcomes/failures.ts';
import { noResult } from './outcomes/result.ts';
import { runFiles } from './runs/run-files.ts';

export interface OwnRun {
  assignment: string;
  /** Grows as the user sends notes. Whoever passes one on removes it. */
  notes: string[];
  request: RunRequest;
  runDir: string;
  emit(event: WorkerEvent): void;
}

/** Plays the run that a request's file describes, prints its outcome and exits. */
export async function serveRun(requestFile: string, play: (run: OwnRun) => Promise<Outcome>): Promise<void> {
  const runDir = dirname(resolve(requestFile));
  const write = (output: WorkerOutput, done?: () => void) => process.stdout.write(`${JSON.stringify(output)}\n`, done);
  const emit = (event: WorkerEvent) => write(event);
  // Stdin, or a command left in the background, could keep the process alive for ever.
  const finish = (outcome: Outcome) => write({ type: 'outcome', outcome }, () => process.exit());
  // Stderr is the one log that can be written from inside a sandbox.
  process.once('uncaughtException', (error) => {
    writeSync(2, `${readableStack(error)}\n`);
    finish(failed('crash', describeUnexpected(error, runFiles(runDir).stderr)));
  });
  const request: RunRequest = JSON.parse(readFileSync(requestFile, 'utf8'));
  const notes: string[] = [];
  const assignment = await readInput(notes);
  if (assignment === undefined) finish(noResult('It was given no assignment.'));
  else finish(await play({ assignment, notes, request, runDir, emit }));
}

/** Gives the assignment, unless the input closes first, and adds what follows to `notes`. */
function readInput(notes: string[]): Promise<string | undefined> {
  let opened = false;
  return new Promise((resolve) => {
    const lines = createInterface({ input: process.stdin });
    lines.once('close', () => resolve(undefined));
    lines.on('line', (line) => {
      // An engine that was killed while it appended a note leaves half a line.
      const text = orUndefined((): WorkerInput => JSON.parse(line))?.text;
      if (text === undefined) return;
      if (opened) notes.push(text);
      else resolve(text);
      opened = true;
    });
  });
}
