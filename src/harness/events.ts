import type { Outcome, Usage } from '../base/contract.ts';

/** What every adapter turns its harness's output into. Strings are raw: whoever shows them makes them plain. */
export type WorkerEvent =
  /** A `delta` continues the event before it, if that has the same type. Otherwise it is a block of its own. */
  | { type: 'text' | 'thinking'; text: string; delta?: boolean }
  | { type: 'tool'; id: string; kind: ToolKind; name: string; detail: string }
  | { type: 'tool-result'; id: string; ok: boolean; output: string; ms?: number }
  | { type: 'todos'; todos: Todo[] }
  | { type: 'usage'; usage: Usage }
  /** The harness is retrying a request by itself. */
  | { type: 'retry'; text: string }
  /** Anything else worth showing: a compaction, a denied tool, a note that the worker took. */
  | { type: 'notice'; text: string };

export type ToolKind = 'read' | 'search' | 'edit' | 'shell' | 'other';

export interface Todo {
  text: string;
  status: 'todo' | 'doing' | 'done';
}

/** On the stdin of Pitwall's own programs: the assignment first, then any notes from the Human. */
export interface WorkerInput {
  text: string;
}

/** On their stdout, where the outcome comes once, last. Other harnesses' output is translated into this. */
export type WorkerOutput = WorkerEvent | { type: 'outcome'; outcome: Outcome };
