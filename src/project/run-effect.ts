// What each run did to its job. STATE.yaml forgets a handoff once it is overtaken, so it is kept with the run.

import { readJson, writeJson } from '../base/files/evidence-files.ts';
import { type Project, runDir } from '../base/project.ts';
import { runFiles } from '../harness/runs/run-files.ts';
import { attemptOf, jobOf } from '../policy/context.ts';
import type { Handoff } from '../policy/state/results.ts';
import type { State } from '../policy/state/state.ts';

export interface RunEffect {
  /** It changed the candidate. */
  changed?: boolean;
  /** And no earlier work was in it. */
  first?: boolean;
  handoff?: Handoff;
}

export function keepRunEffects(project: Project, before: State, after: State): void {
  const keep = (run: string, effect: RunEffect) =>
    writeJson(runFiles(runDir(project, run)).effect, { ...effectOf(project, run), ...effect });
  const attempts = before.jobs.flatMap(({ id, attempts }) => attempts.map((attempt) => ({ id, ...attempt })));
  for (const { id, number, runs, candidate, handoffs } of attempts) {
    const job = jobOf(after, id);
    const attempt = job && attemptOf(job, number);
    if (!attempt) continue;
    const ended = runs.filter((run) => !attempt.runs.some((each) => each.id === run.id));
    if (attempt.candidate.tree !== candidate.tree)
      for (const run of ended) keep(run.id, { changed: true, first: candidate.files === 0 });
    // A council's draft becomes a handoff long after its run has ended.
    for (const handoff of attempt.handoffs)
      if (!handoffs.some(({ run }) => run === handoff.run)) keep(handoff.run, { handoff });
  }
}

/** Nothing for a run that had none, or has been pruned. */
export const effectOf = (project: Project, run: string): RunEffect | undefined =>
  readJson(runFiles(runDir(project, run)).effect);
