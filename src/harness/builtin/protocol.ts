// The builtin worker is started as `worker.js REQUEST_FILE` and speaks JSON lines both ways.
import type { Outcome } from '../../base/contract.ts';
import type { WorkerEvent } from '../events.ts';

/** On stdin: the assignment first, then any notes from the Human. */
export interface WorkerInput {
  text: string;
}

/** On stdout. The outcome comes once, last. */
export type WorkerOutput = WorkerEvent | { type: 'outcome'; outcome: Outcome };
