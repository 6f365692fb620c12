import { describeProblem, type Problem } from '../../base/errors.ts';
import { runsOf } from '../../policy/context.ts';
import type { State } from '../state.ts';

/** The whole project in one word. */
export function conditionOf(state: State) {
  const { status, engine, files, problem } = state;
  if (problem) return 'held';
  if (engine === 'died' && status.state !== 'done') return 'engine died';
  if (files.state.paused && isWorking(state)) return 'pausing';
  if (status.watching && ['idle', 'done'].includes(status.state)) return 'watching';
  return status.state === 'waiting' ? 'needs you' : status.state;
}

export const progressOf = ({ status }: State): { done: number; total: number } => ({
  done: status.steps.filter((step) => step.status === 'done' || step.status === 'skipped').length,
  total: status.steps.length,
});

const hasWorkers = ({ files }: State): boolean => files.state.jobs.some((job) => runsOf(job).length > 0);

/** Whether anything would go on if the dashboard closed. */
export const isWorking = (state: State): boolean =>
  state.engine === 'up' && (state.status.state === 'running' || state.status.watching || hasWorkers(state));

export const hasNoPlan = ({ status }: State): boolean =>
  status.steps.length === 0 && status.errands.every(({ kind }) => kind === 'talk');

export const problemText = ({ project }: State, problem: Problem): string =>
  describeProblem({ ...problem, file: problem.file.replace(`${project.memoryDir}/`, '') });

/** Whether the plan waits to be started, or is finished, with no errand under way. */
export function restingPoint({ status: { state, steps, errands } }: State): 'ready' | 'finished' | undefined {
  if (errands.length > 0) return undefined;
  if (state === 'done') return 'finished';
  const has = (wanted: string) => steps.some(({ status }) => status === wanted);
  return state === 'idle' && has('todo') && !has('active') ? 'ready' : undefined;
}
