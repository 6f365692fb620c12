// The JSON lines that Pitwall's own programs speak: the builtin worker and the ACP client.
import type { Outcome } from '../base/contract.ts';
import type { WorkerEvent } from './events.ts';

/** On stdin: the assignment first, then any notes from the Human. */
export interface WorkerInput {
  text: string;
}

/** On stdout, where the outcome comes once, last. Other harnesses' output is translated into this. */
export type WorkerOutput = WorkerEvent | { type: 'outcome'; outcome: Outcome };
