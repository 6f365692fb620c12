import { describeProblem, FileError, messageOf, type Problem } from '../../base/errors.ts';
import { MAIN, resolveSlots } from '../../config/models.ts';
import { NOTHING, sum } from '../../metrics/totals.ts';
import { jobOf, runsOf } from '../../policy/context.ts';
import { holds } from '../../policy/questions/table.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import type { StoreState } from '../dashboard.ts';
import { keyFault } from '../keymap/bindings.ts';

/** The whole project in one word. */
export function conditionOf(state: StoreState) {
  const { status, engine, files, problem } = state;
  if (engine === 'frozen') return 'engine frozen';
  if (problem) return 'held';
  if (engine === 'died' && status.state !== 'done') return 'engine died';
  const isStepMoving = status.moving.some((id) => !isErrandId(id));
  if (files.state.paused && isStepMoving) return 'pausing';
  if (status.state === 'running' && status.moving.length === 0) return 'waiting';
  if (status.watching && ['idle', 'done'].includes(status.state)) return 'watching';
  return status.state === 'waiting' ? 'needs you' : status.state;
}

export const progressOf = ({ status }: StoreState): { done: number; total: number } => ({
  done: status.steps.filter((step) => step.status === 'done' || step.status === 'skipped').length,
  total: status.steps.length,
});

const hasWorkers = ({ files }: StoreState): boolean => files.state.jobs.some((job) => runsOf(job).length > 0);

/** Whether anything would go on if the dashboard closed. */
export const isWorking = (state: StoreState): boolean =>
  state.engine === 'up' && (state.status.state === 'running' || state.status.watching || hasWorkers(state));

export type Standing = Pick<StoreState, 'problem' | 'files'> & { status: Pick<StoreState['status'], 'moving'> };

/** Whether the engine is doing something for this step or errand right now. */
export const isMoving = ({ status, problem, files }: Standing, id: string): boolean =>
  status.moving.includes(id) && (!problem || runsOf(jobOf(files.state, id)).length > 0);

export const hasModel = ({ files }: StoreState): boolean => resolveSlots(files.config, MAIN).primary !== undefined;

export const hasNoPlan = ({ status }: StoreState): boolean =>
  status.steps.length === 0 && status.errands.every(({ kind }) => kind === 'talk');

const problemText = ({ project }: StoreState, problem: Problem): string =>
  describeProblem({ ...problem, file: problem.file.replace(`${project.memoryDir}/`, '') });

export function faultText(state: StoreState): string | undefined {
  const { problem } = state;
  if (problem instanceof FileError) return problemText(state, problem.problem);
  return problem ? messageOf(problem) : undefined;
}

export function keyFaultText(state: StoreState): string | undefined {
  const fault = keyFault(state);
  return fault && problemText(state, fault.problem);
}

export const warningTexts = (state: StoreState) => state.files.plan.warnings.map((each) => problemText(state, each));

/** Whether the plan waits to be started, or is finished, with no errand under way. */
export function restingPoint({ status: { state, steps, errands } }: StoreState): 'ready' | 'finished' | undefined {
  if (errands.length > 0) return undefined;
  if (state === 'done') return 'finished';
  const has = (wanted: string) => steps.some(({ status }) => status === wanted);
  return state === 'idle' && has('todo') && !has('active') ? 'ready' : undefined;
}

/** What happened since the user last looked, if anything did. */
export function awayNews({ awaySince: since, journal, files, now }: StoreState) {
  if (since === undefined || !journal.caughtUp) return undefined;
  const landed = [...journal.landings].flatMap(([step, { at }]) =>
    at > since && !journal.rewound.has(step) ? step : [],
  );
  const ended = journal.runs.items.flatMap(({ end }) => (end && end.at > since ? [end.totals] : []));
  const totals = ended.reduce(sum, NOTHING);
  const open = files.state.questions.filter(holds);
  if (landed.length + totals.runs === 0 && !open.some(({ askedAt }) => askedAt > since)) return undefined;
  const waits = [...journal.waits, ...open.map(({ askedAt }) => ({ from: askedAt, to: now }))];
  return { since, landed, totals, questions: files.state.questions.length, waited: covered(waits, since) };
}

/** Waits may overlap, and a minute is lost only once. */
function covered(waits: { from: number; to: number }[], since: number): number {
  let total = 0;
  let upTo = since;
  for (const { from, to } of waits.toSorted((a, b) => a.from - b.from)) {
    total += Math.max(0, to - Math.max(from, upTo));
    upTo = Math.max(upTo, to);
  }
  return total;
}
