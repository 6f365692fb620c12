// What each run did to its job. STATE.yaml forgets a handoff once it is overtaken, so it is kept with the run.

import { readJson, writeJson } from '../base/evidence-files.ts';
import { type Project, runDir } from '../base/project.ts';
import { runFiles } from '../harness/run-files.ts';
import type { Handoff } from '../memory/job.ts';
import type { State } from '../memory/state.ts';
import { jobOf } from '../policy/files.ts';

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
  for (const { id, runs, candidate, handoffs } of before.jobs) {
    const job = jobOf(after, id);
    if (!job) continue;
    const ended = runs.filter((run) => !job.runs.some((each) => each.id === run.id));
    if (job.candidate.tree !== candidate.tree)
      for (const run of ended) keep(run.id, { changed: true, first: candidate.files === 0 });
    // A council's draft becomes a handoff long after its run has ended.
    for (const handoff of job.handoffs)
      if (!handoffs.some(({ run }) => run === handoff.run)) keep(handoff.run, { handoff });
  }
}

/** Nothing for a run that had none, or has been pruned. */
export const effectOf = (project: Project, run: string): RunEffect | undefined =>
  readJson(runFiles(runDir(project, run)).effect);
