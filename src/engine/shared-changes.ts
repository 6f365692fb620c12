// What changed in the repository itself while a worker ran. It may be the worker's doing or the Human's.
import { join } from 'node:path';
import { readJson, writeJson } from '../base/evidence-files.ts';
import { shortHash } from '../base/format.ts';
import { runDir } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import type { Lane } from '../lanes/lane.ts';
import { isAncestor } from '../lanes/repository.ts';
import {
  changedRefs,
  changedSettings,
  isGuarded,
  isOnBranchOrTag,
  madeInLane,
  moveBack,
  noteShared,
  type Setting,
  type Shared,
  settingName,
} from '../lanes/shared.ts';
import type { Job, Run } from '../memory/job.ts';
import { keepStranded } from './kept.ts';
import { notice, type Task } from './task.ts';

const sharedFile = (dir: string): string => join(dir, 'repository.json');

export const saveShared = (dir: string, shared: Shared): void => writeJson(sharedFile(dir), shared);

/** Reports the changes, keeps any commit that they left unreachable, and gives the guarded settings as they were. */
export async function reviewShared(task: Task, job: Job, run: Run, lane: Lane): Promise<Setting[]> {
  const { project } = task;
  const before = readJson<Shared>(sharedFile(runDir(project, run.id)));
  if (!before) return [];
  const after = await noteShared(project);
  const settings = changedSettings(before, after);
  const reported = [...new Set(settings.map((setting) => `the setting ${settingName(setting)}`))];

  for (const ref of changedRefs(before, after)) {
    const [from, to] = [before.refs[ref], after.refs[ref]];
    const isOwnBranch = ref === `refs/heads/${job.branch}`;
    if (isOwnBranch && from && to && (await undoWorkersMove(task, lane, job.branch, from, to))) continue;
    if (!from) reported.push(`${ref} (new)`);
    else if (isOwnBranch && to && (await isAncestor(project, from, to))) continue;
    else if (await isOnBranchOrTag(project, from)) reported.push(`${ref} (it was ${shortHash(from)})`);
    else {
      await keepStranded(project, job.id, from);
      reported.push(`${ref} (it was ${shortHash(from)}, which is kept)`);
    }
  }
  if (reported.length > 0) notice(task, `Changed in the repository during the run: ${listOf(reported, 10)}.`);
  return settings.filter(isGuarded);
}

/** Only while the worker's commit is the tip: what lies on top of it is somebody else's. */
async function undoWorkersMove(task: Task, lane: Lane, branch: string, from: string, to: string): Promise<boolean> {
  const made = await madeInLane(lane, from, to);
  if (made.includes(to)) {
    await moveBack(task.project, `refs/heads/${branch}`, from, to);
    notice(task, `The worker moved ${branch} to its own commit ${shortHash(to)}. It is back at ${shortHash(from)}.`);
  } else if (made.length > 0) {
    const commits = listOf(made.map(shortHash));
    notice(
      task,
      `The worker put ${commits} on ${branch} unchecked, and later commits lie on top. Review or revert it.`,
    );
  }
  return made.includes(to);
}
