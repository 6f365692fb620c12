// What an engine does before its first decision. Runs and landings need nothing here: their effects can be repeated.
import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../base/project.ts';
import { endMarked } from '../harness/processes.ts';
import { forgetLanesIn } from '../lanes/lane.ts';
import { clearRefLocks, moveRefs } from '../lanes/refs.ts';
import type { State } from '../memory/state.ts';
import { currentState } from './files.ts';
import { record } from './journal.ts';
import { evidenceDirOf, keyOf } from './project.ts';
import { saveState } from './save-state.ts';

/** In the environment of all that an engine starts, so that the next one knows what is left of it. */
export const PROJECT_MARK = 'PITWALL_PROJECT';

export async function recover(project: Project): Promise<void> {
  const before = currentState(project);
  if (before.project && before.project !== project.memoryDir) await bringAlong(project, before, before.project);
  const runs = currentState(project).jobs.flatMap((job) => job.runs.map(({ id }) => id));
  await endMarked(
    PROJECT_MARK,
    (key) => key === project.key,
    (env) => runs.includes(env.PITWALL_RUN ?? ''),
  );
  process.env[PROJECT_MARK] = project.key;
  clearRefLocks(project);
  for (const name of readdirSync(project.memoryDir).filter((each) =>
    /^\.(STEPS\.md|STATE\.yaml|DECISIONS\.md)\.\d+\.tmp$/.test(each),
  )) {
    rmSync(join(project.memoryDir, name), { force: true });
  }
}

async function bringAlong(project: Project, before: State, oldPath: string): Promise<void> {
  const [oldKey, after] = [keyOf(oldPath), { ...structuredClone(before), project: project.memoryDir }];
  const oldEvidence = evidenceDirOf(oldKey);
  if (existsSync(oldPath)) {
    // A copy: the workers, lanes and landing still belong to the original.
    for (const job of after.jobs) Object.assign(job, { runs: [], landing: undefined });
  } else {
    // Their lanes are about to move from under them. What they have written is kept.
    await endMarked(PROJECT_MARK, (key) => key === oldKey);
    forgetLanesIn(project, oldEvidence);
    for (const name of existsSync(oldEvidence) ? readdirSync(oldEvidence) : []) {
      if (!existsSync(join(project.evidenceDir, name)))
        renameSync(join(oldEvidence, name), join(project.evidenceDir, name));
    }
    await moveRefs(project, oldKey);
  }
  saveState(project, before, after);
  record(project, { type: 'notice', text: `The project came from ${oldPath}; its work in flight came along.` });
}
