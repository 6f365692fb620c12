import type { Style } from '../../base/styled/style.ts';
import type { State } from '../state.ts';

/** The whole project in one word. */
export function conditionOf(state: State): { mark: string; word: string; style?: Style } {
  const { status, engine, files, problem } = state;
  if (problem) return { mark: '✗', word: 'held', style: 'bad' };
  if (engine === 'died' && status.state !== 'done') return { mark: '✗', word: 'engine died', style: 'bad' };
  if (files.state.paused && isWorking(state)) return { mark: '◐', word: 'pausing', style: 'warn' };
  if (status.watching && ['idle', 'done'].includes(status.state))
    return { mark: '◉', word: 'watching', style: 'accent' };
  return (
    {
      idle: { mark: '○', word: 'idle' },
      running: { mark: '●', word: 'running', style: 'accent' },
      paused: { mark: '‖', word: 'paused', style: 'warn' },
      waiting: { mark: '!', word: 'needs you', style: 'warn' },
      done: { mark: '✓', word: 'done', style: 'good' },
    } as const
  )[status.state];
}

export const progressOf = ({ status }: State): { done: number; total: number } => ({
  done: status.steps.filter((step) => step.status === 'done' || step.status === 'skipped').length,
  total: status.steps.length,
});

const hasWorkers = ({ files }: State): boolean => files.state.jobs.some((job) => job.runs.length > 0);

/** Whether anything would go on if the dashboard closed. */
export const isWorking = (state: State): boolean =>
  state.engine === 'up' && (state.status.state === 'running' || state.status.watching || hasWorkers(state));

export const hasNoPlan = ({ status }: State): boolean =>
  status.steps.length === 0 && status.errands.every(({ kind }) => kind === 'talk');
