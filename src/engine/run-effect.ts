// What each run did to its job. STATE.yaml forgets a handoff once it is overtaken, so it is kept with the run.
import type { Note } from '../base/contract.ts';
import { type Project, runDir } from '../base/project.ts';
import { readJson, runFiles, writeJson } from '../harness/run-files.ts';
import type { Handoff, State } from '../memory/state.ts';
import { jobOf } from '../policy/files.ts';

export interface RunEffect {
  /** It changed the candidate. */
  changed: boolean;
  /** And no earlier work was in it. */
  first: boolean;
  handoff?: Handoff & { note?: Note };
}

export function keepRunEffects(project: Project, before: State, after: State): void {
  for (const { id, runs, candidate } of before.jobs) {
    const job = jobOf(after, id);
    for (const run of runs) {
      if (!job || job.runs.some((each) => each.id === run.id)) continue;
      const changed = job.candidate.tree !== candidate.tree;
      const handoff = job.handoffs.find((each) => each.run === run.id);
      const effect: RunEffect = { changed, first: changed && candidate.files === 0, handoff };
      writeJson(runFiles(runDir(project, run.id)).effect, effect);
    }
  }
}

/** Nothing for a run that has not ended, or has been pruned. */
export const effectOf = (project: Project, run: string): RunEffect | undefined =>
  readJson(runFiles(runDir(project, run)).effect);
