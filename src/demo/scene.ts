// The vocabulary in which the demo's scenes are written.
import type { Finding, WorkerResult } from '../base/contract.ts';
import type { Turn } from './model-server.ts';

/** What the scripted model can tell from a request. It keeps no state, so a run can be stopped and started again. */
export interface Cue {
  /** The IDs that the assignment asks to have proved. */
  prove: string[];
  /** A section of the assignment, or nothing. */
  section(title: string): string;
  /** All that tools have answered in this run. */
  seen: string;
}

/** Every reply of one run, in order. */
export type Scene = (cue: Cue) => Turn[];

/** By the role's title. */
export type Act = Record<string, Scene>;

type Call = NonNullable<Turn['calls']>[number];

export const turn = (say: string, ...calls: Call[]): Turn => ({ say, calls });

export const read = (path: string): Call => ['read', { path }];
export const write = (path: string, content: string): Call => ['write', { path, content }];
export const edit = (path: string, old: string, replacement: string): Call => ['edit', { path, old, new: replacement }];
export const shell = (command: string): Call => ['shell', { command }];
export const runTest = (path: string): Call => shell(`node --test --test-reporter=spec ${path}`);
export const submit = (result: Partial<WorkerResult>): Call => ['submit', { verdict: 'pass', ...result }];

/** A todo list whose first `done` items are done. */
export function todos(items: string[], done: number): Call {
  const statusAt = (index: number) => {
    if (index === done) return 'doing';
    return index < done ? 'done' : 'todo';
  };
  return ['todo', { todos: items.map((text, index) => ({ text, status: statusAt(index) })) }];
}

/** `refs` is one place that shows every item, or a place for each in turn. */
export function pass({ prove }: Cue, refs: string | string[], summary: string, commit?: string): Call {
  const places = [refs].flat();
  const evidence = prove.map((id, index) => ({ id, ref: places[index] ?? places[0] ?? '', note: '' }));
  return submit({ summary, evidence, commit });
}

export const revise = (summary: string, finding: Finding): Call =>
  submit({ verdict: 'revise', summary, findings: [finding] });
