import { lastCall } from '../../base/last-call.ts';
import { type Project, runDir } from '../../base/project.ts';
import { joined, type Styled } from '../../base/styled/style.ts';
import { formatDuration, formatTokens } from '../../base/text.ts';
import { describeSlot, type Slot } from '../../config/models.ts';
import { runFiles } from '../../harness/runs/run-files.ts';
import { NOTHING, sum, type Totals, totalsOfRun } from '../../metrics/totals.ts';
import { runsOf, titleOf } from '../../policy/context.ts';
import type { Run } from '../../policy/state/attempt.ts';
import type { StateChange, StoreState } from '../dashboard.ts';
import { selectStep } from '../slices/navigation.ts';
import type { RunRecord } from '../sources/journal.ts';
import { allSteps, GATES, type Mark, selectedStep, shownSteps } from './steps.ts';

/** The runs in flight. STATE.yaml knows them even when the journal has been deleted. */
export const runsInFlight = ({ files }: StoreState): RunRecord[] => inFlight(files.state).all;

export const liveRunsOf = (state: StoreState, step?: string): RunRecord[] =>
  inFlight(state.files.state).byStep.get(step) ?? [];

// Every row asks at every change of the state, and there may be 64 lanes.
const inFlight = lastCall(({ jobs }: StoreState['files']['state']) => {
  const byStep = new Map<string | undefined, (RunRecord & Pick<Run, 'stop'>)[]>(
    jobs.map((job) => [job.id, runsOf(job).map((run) => ({ ...run, step: job.id }))]),
  );
  const all = [...byStep.values()].flat();
  return { all, byStep, byId: new Map(all.map((run) => [run.id, run])) };
});

/** Oldest first. */
export const allRuns = (state: StoreState): readonly RunRecord[] =>
  withUnrecorded(state.journal.runs.items, runsInFlight(state));

const withUnrecorded = lastCall((recorded: readonly RunRecord[], live: RunRecord[]) => [
  ...recorded,
  ...live.filter((run) => !recorded.findLast(({ id }) => id === run.id)),
]);

export function latestRun(state: StoreState, step: string | undefined, role?: string): RunRecord | undefined {
  const fits = (run: RunRecord) => run.step === step && (role === undefined || run.role === role);
  // Of workers side by side, the last to start may be the first to end.
  const live = runsInFlight(state).findLast(fits);
  return allRuns(state).findLast((run) => (live ? run.id === live.id : fits(run)));
}

/** The run whose transcript is in sight. */
export const shownRun = lastCall((state: StoreState): RunRecord | undefined => {
  const pinned = state.run && allRuns(state).findLast(({ id }) => id === state.run);
  return pinned || latestRun(state, selectedStep(state)?.id, state.station === GATES ? undefined : state.station);
});

export const isLive = (state: StoreState, run: RunRecord): boolean =>
  !run.end && inFlight(state.files.state).byId.has(run.id);

/** With no engine over it, nobody knows whether a live run still works. */
export const isWatched = (state: StoreState, run: RunRecord): boolean => state.engine === 'up' && isLive(state, run);

export function runTotals(state: StoreState, run: RunRecord): Totals {
  if (run.end) return run.end.totals;
  if (!isLive(state, run)) return NOTHING;
  const { usage = {}, lastOutputAt = run.startedAt } = state.outputs[run.id] ?? {};
  return totalsOfRun(usage, Math.max(0, (isWatched(state, run) ? state.now : lastOutputAt) - run.startedAt));
}

/** What has been spent, the live workers included. */
export function spent(state: StoreState, step?: string): Totals {
  const { by, totals } = state.journal;
  const live = step === undefined ? runsInFlight(state) : liveRunsOf(state, step);
  const ended = endedAmong(allRuns(state), runsInFlight(state));
  return live
    .filter((run) => !ended.includes(run))
    .map((run) => runTotals(state, run))
    .reduce(sum, step === undefined ? totals : (by.step.get(step) ?? NOTHING));
}

/** The journal hears of a run's end before STATE.yaml does. */
const endedAmong = lastCall((recorded: readonly RunRecord[], live: RunRecord[]) =>
  live.filter((run) => recorded.findLast(({ id }) => id === run.id)?.end),
);

export const roleTitle = ({ files }: StoreState, role: string): string => titleOf(files.config, role);

/** A member of a council is named by what it is asked for, such as "Coder's draft", and a racer by its number. */
export function runTitle(state: StoreState, { role, sitting, racer }: RunRecord): string {
  const title = roleTitle(state, role);
  if (sitting) return `${title}'s ${sitting === 'combine' ? 'combination' : sitting}`;
  return racer ? `${title} ${racer}` : title;
}

/** Where there is room for one word. */
export const shortName = ({ harness, model }: Slot): string => model?.split('/').at(-1) ?? harness;

export const slotOfRun = ({ slot, backup }: RunRecord, isBrief = false): string =>
  isBrief ? shortName(slot) : `${describeSlot(slot)}${backup ? ' (backup)' : ''}`;

export function runVerdict(state: StoreState, run: RunRecord): { mark: Mark; word: string } {
  const { end } = run;
  if (!end) {
    if (!isLive(state, run)) return { mark: 'skipped', word: 'interrupted' };
    return state.engine === 'up' ? { mark: 'live', word: 'running' } : { mark: 'held', word: 'unattended' };
  }
  if (end.verdict) {
    const mark = ({ pass: 'passed', revise: 'sentBack', block: 'waiting' } as const)[end.verdict];
    return { mark, word: end.word ?? state.files.config.roles.get(run.role)?.verdicts[end.verdict] ?? end.verdict };
  }
  if (end.outcome === 'interrupted') return { mark: 'skipped', word: 'interrupted' };
  return { mark: 'failed', word: end.outcome === 'failure' ? 'model failed' : 'no result' };
}

export const artifactsFolder = (project: Project, run: string): string => runFiles(runDir(project, run)).artifacts;

const SILENT_AFTER_MS = 15_000;

/** In the order of the Board, which does not change as workers come and go. */
export const workersAtWork = (state: StoreState): RunRecord[] =>
  runsInFlight(state).length < 2 ? runsInFlight(state) : inOrderOf(allSteps(state), state.files.state);

const inOrderOf = lastCall((steps: ReturnType<typeof allSteps>, state: StoreState['files']['state']): RunRecord[] =>
  steps.flatMap(({ id }) => inFlight(state).byStep.get(id) ?? []),
);

/** Selects the live worker after the one that is shown, if that is live and not the last. */
export function toNextWorker(state: StoreState): StateChange | undefined {
  const workers = workersAtWork(state);
  const at = workers.findIndex(({ id }) => id === shownRun(state)?.id);
  const next = at < 0 ? undefined : workers[at + 1];
  return next && toWorker(state, next);
}

export function toFirstWorker(state: StoreState): StateChange {
  const [first, other] = workersAtWork(state);
  // Following finds the only worker, unless another step is at its gates.
  return first && (other || state.status.moving.length > 1) ? toWorker(state, first) : selectStep();
}

/** A step's only worker is not pinned, so that the view follows the step to its next. */
function toWorker(state: StoreState, { id, step, role, sitting, racer }: RunRecord): StateChange {
  const hasCompany = liveRunsOf(state, step).length > 1;
  const filter = shownSteps(state).some((shown) => shown.id === step) ? state.filter : '';
  return {
    ...selectStep(step),
    filter,
    station: hasCompany ? role : undefined,
    run: sitting || racer ? id : undefined,
  };
}

/** How full the model's window is, or failing that how large the request. */
export function contextUse({ outputs }: StoreState, run: RunRecord): string | undefined {
  const { contextTokens, contextWindow } = outputs[run.id]?.usage ?? {};
  if (contextTokens === undefined) return undefined;
  return contextWindow ? `${Math.round((100 * contextTokens) / contextWindow)}%` : formatTokens(contextTokens);
}

export function silentFor({ now, outputs }: StoreState, run: RunRecord): number | undefined {
  const ms = now - (outputs[run.id]?.lastOutputAt ?? run.startedAt);
  return ms >= SILENT_AFTER_MS ? ms : undefined;
}

export function troubles(state: StoreState, run: RunRecord): Styled {
  const retries = state.outputs[run.id]?.retries;
  const silent = silentFor(state, run);
  const stopping = inFlight(state.files.state).byId.get(run.id)?.stop !== undefined;
  return joined([
    stopping && 'stopping',
    !!retries && `retry ${retries}`,
    !!silent && `silent ${formatDuration(silent)}`,
  ]);
}
