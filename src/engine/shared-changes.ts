// What changed in the repository itself while a worker ran. It may be the worker's doing or the Human's.
import { join } from 'node:path';
import { digestOf } from '../base/digest.ts';
import { shortHash } from '../base/format.ts';
import { runDir } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { readJson, writeJson } from '../harness/run-files.ts';
import type { Lane } from '../lanes/lane.ts';
import { isAncestor } from '../lanes/repository.ts';
import { changedKeys, isGuarded, noteShared, type Setting, type Shared, undoWorkersMove } from '../lanes/shared.ts';
import type { Job, Run } from '../memory/state.ts';
import { keepStranded } from './kept.ts';
import { notice, type Task } from './task.ts';

const sharedFile = (dir: string): string => join(dir, 'repository.json');

/** A remote's URL or an HTTP header can hold a password. */
const withoutCredentials = ({ refs, settings }: Shared): Shared => ({
  refs,
  settings: Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [key, isGuarded(key) ? value : digestOf(value)]),
  ),
});

export const saveShared = (dir: string, shared: Shared): void => writeJson(sharedFile(dir), withoutCredentials(shared));

/** Reports the changes, keeps any commit that they left unreachable, and gives the guarded settings as they were. */
export async function reviewShared(task: Task, job: Job, run: Run, lane: Lane): Promise<Setting[]> {
  const { project } = task;
  const before = readJson<Shared>(sharedFile(runDir(project, run.id)));
  if (!before) return [];
  const after = withoutCredentials(await noteShared(project));
  const settings = changedKeys(before.settings, after.settings);
  const reported = [...settings.map((key) => `the setting ${key}`)];

  for (const [index, ref] of changedKeys(before.refs, after.refs).entries()) {
    const [from, to] = [before.refs[ref], after.refs[ref]];
    const isOwnBranch = ref === `refs/heads/${job.branch}`;
    if (isOwnBranch && from && to && lane.isWhole && (await undoWorkersMove(lane, job.branch, from, to))) {
      notice(
        task,
        `The worker moved ${job.branch} to its own commit ${shortHash(to)}. It is back at ${shortHash(from)}.`,
      );
    } else if (from && !(to && (await isAncestor(project, from, to)))) {
      await keepStranded(project, job.id, run.id, index, from);
      reported.push(`${ref} (it was ${shortHash(from)}, which is kept)`);
    } else if (!isOwnBranch) reported.push(ref);
  }
  if (reported.length > 0) notice(task, `Changed in the repository during the run: ${listOf(reported, 10)}.`);
  return settings.filter(isGuarded).map((key) => ({ key, value: before.settings[key] }));
}
