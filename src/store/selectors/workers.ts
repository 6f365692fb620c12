import { formatDuration, formatTokens } from '../../base/format.ts';
import type { RunRecord } from '../../history/runs.ts';
import { runsOf } from '../../policy/context.ts';
import { selectStep } from '../slices/navigation.ts';
import type { Change, State } from '../state.ts';
import { liveRuns, liveRunsOf, shownRun } from './runs.ts';
import { shownSteps } from './steps.ts';

const SILENT_AFTER_MS = 15_000;

/** In the order of the Board, which does not change as workers come and go. */
export const workersAtWork = (state: State): RunRecord[] =>
  liveRuns(state).length < 2 ? liveRuns(state) : shownSteps(state).flatMap(({ id }) => liveRunsOf(state, id));

/** Selects the live worker after the one that is shown, if that is live and not the last. */
export function toNextWorker(state: State): Change | undefined {
  const workers = workersAtWork(state);
  const at = workers.findIndex(({ id }) => id === shownRun(state)?.id);
  const next = at < 0 ? undefined : workers[at + 1];
  return next && toWorker(state, next);
}

export function toFirstWorker(state: State): Change {
  const [first, other] = workersAtWork(state);
  return first && other ? toWorker(state, first) : selectStep();
}

/** A step's only worker is not pinned, so that the view follows the step to its next. */
function toWorker(state: State, { id, step, role, sitting }: RunRecord): Change {
  const hasCompany = liveRunsOf(state, step).length > 1;
  return { ...selectStep(step), station: hasCompany ? role : undefined, run: sitting && id };
}

/** How full the model's window is, or failing that how large the request. */
export function contextUse({ outputs }: State, run: RunRecord): string | undefined {
  const { contextTokens, contextWindow } = outputs[run.id]?.usage ?? {};
  if (contextTokens === undefined) return undefined;
  return contextWindow ? `${Math.round((100 * contextTokens) / contextWindow)}%` : formatTokens(contextTokens);
}

export function silentFor({ now, outputs }: State, run: RunRecord): number | undefined {
  const ms = now - (outputs[run.id]?.lastOutputAt ?? run.startedAt);
  return ms >= SILENT_AFTER_MS ? ms : undefined;
}

export function troubles(state: State, run: RunRecord): string[] {
  const retries = state.outputs[run.id]?.retries;
  const silent = silentFor(state, run);
  const stopping = state.files.state.jobs.flatMap(runsOf).some(({ id, stop }) => id === run.id && stop);
  return [
    ...(stopping ? ['stopping'] : []),
    ...(retries ? [`retry ${retries}`] : []),
    ...(silent ? [`silent ${formatDuration(silent)}`] : []),
  ];
}
