// What changed in the repository itself while a worker ran. It may be the worker's doing or the user's.

import { join } from 'node:path';
import { readJson, writeJson } from '../../base/files/evidence-files.ts';
import { runDir } from '../../base/project.ts';
import { listOf, shortHash } from '../../base/text.ts';
import { isAncestor } from '../../lanes/git/repository.ts';
import type { Lane } from '../../lanes/lane.ts';
import { bringBack, commitsOnlyIn, disarm } from '../../lanes/own-git.ts';
import {
  changedRefs,
  changedSettings,
  isGuarded,
  isOnBranchOrTag,
  noteShared,
  type Setting,
  type Shared,
  settingName,
} from '../../lanes/refs/shared.ts';
import type { Run } from '../../policy/state/attempt.ts';
import { type EffectContext, type Located, notice } from '../effects/context.ts';
import { keepStranded } from './kept.ts';

const sharedFile = (dir: string): string => join(dir, 'repository.json');

export const saveShared = (dir: string, shared: Shared): void => writeJson(sharedFile(dir), shared);

/** Reports the changes, keeps any commit that they left unreachable, and gives the guarded settings as they were. */
export async function reviewShared(task: EffectContext, located: Located, run: Run, lane: Lane): Promise<Setting[]> {
  const { project } = task;
  await keepOwnCommits(task, located, lane);
  const before = readJson<Shared>(sharedFile(runDir(project, run.id)));
  if (!before) return [];
  const after = await noteShared(project);
  const settings = changedSettings(before, after);
  const reported = [...new Set(settings.map((setting) => `the setting ${settingName(setting)}`))];

  for (const ref of changedRefs(before, after)) {
    const [from, to] = [before.refs[ref], after.refs[ref]];
    const isOwnBranch = ref === `refs/heads/${located.job.branch}`;
    if (!from) reported.push(`${ref} (new)`);
    else if (isOwnBranch && to && (await isAncestor(project, from, to))) continue;
    else if (await isOnBranchOrTag(project, from)) reported.push(`${ref} (it was ${shortHash(from)})`);
    else {
      await keepStranded(project, located, from);
      reported.push(`${ref} (it was ${shortHash(from)}, which is kept)`);
    }
  }
  if (reported.length > 0) notice(task, `Changed in the repository during the run: ${listOf(reported, 10)}.`);
  return settings.filter(isGuarded);
}

/** The next reset takes the lane's own stash and branches away. */
async function keepOwnCommits(task: EffectContext, located: Located, lane: Lane): Promise<void> {
  disarm(lane);
  const commits = lane.isWhole ? await commitsOnlyIn(lane) : [];
  if (commits.length === 0) return;
  await bringBack(lane, located.attempt.base, commits);
  for (const commit of commits) await keepStranded(task.project, located, commit);
  const left = listOf(commits.map(shortHash));
  notice(task, `The worker left ${left} in its stash or on a branch. \`pitwall kept\` lists it.`);
}
