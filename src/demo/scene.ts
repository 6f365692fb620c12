// The vocabulary in which the demo's scenes are written.
import type { Finding, WorkerResult } from '../base/contract.ts';
import type { ModelTurn } from './model-server.ts';

/** What the scripted model can tell from a request. It keeps no state, so a run can be stopped and started again. */
interface Cue {
  /** The IDs that the assignment asks to have proved. */
  prove: string[];
  /** A section of the assignment, or nothing. */
  section(title: string): string;
  /** All that tools have answered in this run. */
  seen: string;
  /** The user has sent the step back from the review. */
  isSentBack: boolean;
}

/** Every reply of one run, in order. */
export type Scene = (cue: Cue) => ModelTurn[];

/** By the role's title. */
export type Act = Record<string, Scene>;

type ScriptedCall = NonNullable<ModelTurn['calls']>[number];

export const turn = (say: string, ...calls: ScriptedCall[]): ModelTurn => ({ say, calls });

export const read = (path: string): ScriptedCall => ['read', { path }];
export const write = (path: string, content: string): ScriptedCall => ['write', { path, content }];
export const edit = (path: string, old: string, next: string): ScriptedCall => ['edit', { path, old, new: next }];
export const shell = (command: string): ScriptedCall => ['shell', { command }];
export const runTest = (path: string): ScriptedCall => shell(`node --test --test-reporter=spec ${path}`);
export const submit = (result: Partial<WorkerResult>): ScriptedCall => ['submit', { verdict: 'pass', ...result }];

/** Each turn starts by ticking off one more item of the todo list. */
export const withTodos = (items: string[], turns: ModelTurn[]): ModelTurn[] =>
  turns.map(({ say = '', calls = [] }, done) => {
    const statusAt = (index: number) => (index < done ? 'done' : index === done ? 'doing' : 'todo');
    return turn(say, ['todo', { todos: items.map((text, index) => ({ text, status: statusAt(index) })) }], ...calls);
  });

/** `refs` is one place that shows every item, or a place for each in turn. */
export function pass({ prove }: Cue, refs: string | string[], summary: string, commit?: string): ScriptedCall {
  const places = [refs].flat();
  const evidence = prove.map((id, index) => ({ id, ref: places[index] ?? places[0] ?? '', note: '' }));
  return submit({ summary, evidence, commit });
}

export const doubting = ([tool, result]: ScriptedCall, doubts: string[]): ScriptedCall => [tool, { ...result, doubts }];

export const revise = (summary: string, finding: Finding): ScriptedCall =>
  submit({ verdict: 'revise', summary, findings: [finding] });

export const testFile = (imports: string, tests: string): string => `import assert from 'node:assert/strict';
import { test } from 'node:test';
${imports}

${tests}
`;
