import { lastCall } from '../../base/last-call.ts';
import { type Project, runDir } from '../../base/project.ts';
import { describeSlot, type Slot } from '../../config/slot.ts';
import { runFiles } from '../../harness/runs/run-files.ts';
import type { RunRecord } from '../../history/runs.ts';
import { NOTHING, sum, type Totals, totalsOfRun } from '../../metrics/totals.ts';
import { runsOf, titleOf } from '../../policy/context.ts';
import type { State } from '../state.ts';
import { GATES, type Mark, selectedStep } from './steps.ts';

/** The runs in flight. STATE.yaml knows them even when the journal has been deleted. */
export const liveRuns = ({ files }: State): RunRecord[] => inFlight(files.state);

export const liveRunsOf = (state: State, step?: string): RunRecord[] =>
  liveRuns(state).filter((run) => run.step === step);

const inFlight = lastCall(({ jobs }: State['files']['state']) =>
  jobs.flatMap((job) =>
    runsOf(job).map(({ id, role, slot, backup, sitting, startedAt }) => ({
      id,
      step: job.id,
      role,
      slot,
      backup,
      sitting,
      startedAt,
    })),
  ),
);

/** Oldest first. */
export const allRuns = (state: State): readonly RunRecord[] =>
  withUnrecorded(state.journal.runs.items, liveRuns(state));

const withUnrecorded = lastCall((recorded: readonly RunRecord[], live: RunRecord[]) => [
  ...recorded,
  ...live.filter((run) => !recorded.findLast(({ id }) => id === run.id)),
]);

export function latestRun(state: State, step: string | undefined, role?: string): RunRecord | undefined {
  const fits = (run: RunRecord) => run.step === step && (role === undefined || run.role === role);
  // Of workers side by side, the last to start may be the first to end.
  const live = liveRuns(state).findLast(fits);
  return allRuns(state).findLast((run) => (live ? run.id === live.id : fits(run)));
}

/** The run whose transcript is in sight. */
export const shownRun = lastCall((state: State): RunRecord | undefined => {
  const pinned = state.run && allRuns(state).findLast(({ id }) => id === state.run);
  return pinned || latestRun(state, selectedStep(state)?.id, state.station === GATES ? undefined : state.station);
});

export const isLive = (state: State, run: RunRecord): boolean =>
  !run.end && liveRuns(state).some(({ id }) => id === run.id);

export function runTotals(state: State, run: RunRecord): Totals {
  if (run.end) return run.end.totals;
  if (!isLive(state, run)) return NOTHING;
  return totalsOfRun(state.outputs[run.id]?.usage ?? {}, state.now - run.startedAt);
}

/** What has been spent, the live workers included. */
export function spent(state: State, step?: string): Totals {
  const { by, totals } = state.journal;
  const live = step === undefined ? liveRuns(state) : liveRunsOf(state, step);
  return live
    .filter((run) => !allRuns(state).findLast(({ id }) => id === run.id)?.end)
    .map((run) => runTotals(state, run))
    .reduce(sum, step === undefined ? totals : (by.step.get(step) ?? NOTHING));
}

export const roleTitle = ({ files }: State, role: string): string => titleOf(files.config, role);

/** A member of a council is named by what it is asked for, such as "Coder's draft". */
export const runTitle = (state: State, { role, sitting }: RunRecord): string =>
  sitting ? `${roleTitle(state, role)}'s ${sitting === 'combine' ? 'combination' : sitting}` : roleTitle(state, role);

/** Where there is room for one word. */
export const shortName = ({ harness, model }: Slot): string => model?.split('/').at(-1) ?? harness;

export const slotOfRun = ({ slot, backup }: RunRecord): string => `${describeSlot(slot)}${backup ? ' (backup)' : ''}`;

export function runVerdict(state: State, run: RunRecord): { mark: Mark; word: string } {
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
