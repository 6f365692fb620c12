// The JSON that scripts rely on. Fields may be added here, and never changed or taken away.

import { cardOf, type ProjectState } from '../policy/context.ts';
import { profileNameOf, rowsBy } from './groups.ts';
import { recommendations } from './recommend.ts';
import type { Tally } from './tally.ts';
import { firstPassRate, type Totals, workerMs } from './totals.ts';

export function publicMetrics(tally: Tally, files: ProjectState) {
  return {
    total: ofSteps(tally.totals),
    roles: rowsBy('role', tally, files).map(({ name, totals }) => ({ name, ...ofRuns(totals) })),
    models: rowsBy('model', tally, files).map(({ name, totals }) => ({ name, ...ofRuns(totals) })),
    profiles: rowsBy('profile', tally, files).map(({ name, totals }) => ({ name, ...ofSteps(totals) })),
    steps: rowsBy('step', tally, files).map(({ name: id, totals }) => ({
      id,
      title: cardOf(files.plan, id)?.title ?? null,
      profile: profileNameOf(id, tally, files) ?? null,
      ...ofSteps(totals),
    })),
    flakyGates: [...tally.flaky].map(([command, times]) => ({ command, times })),
    recommendations: recommendations(tally.trials, files.config),
  };
}

const ofRuns = (totals: Totals) => ({
  runs: totals.runs,
  retries: totals.retries,
  workerMs: Math.round(workerMs(totals)),
  tokens: totals.tokens ?? null,
  // Sums of floating-point cents end in noise.
  costUsd: totals.cost === undefined ? null : Number(totals.cost.toFixed(6)),
  unpricedRuns: totals.unpriced,
  landings: totals.landings,
  firstPassRate: firstPassRate(totals) ?? null,
});

const ofSteps = (totals: Totals) => ({
  ...ofRuns(totals),
  gateRuns: totals.gates,
  gateMs: Math.round(totals.gateMs),
  flakyGateRuns: totals.flakyGates,
  waitingMs: totals.waitMs,
});
