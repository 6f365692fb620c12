import { isDeepStrictEqual } from 'node:util';
import { runDir } from '../../base/project.ts';
import { prepareRun } from '../../harness/run-folder.ts';
import { escapeName } from '../../lanes/names.ts';
import { pushGuard } from '../../lanes/push-guard.ts';
import { noteShared } from '../../lanes/shared.ts';
import type { Effect } from '../../policy/actions.ts';
import { decide } from '../../policy/decide.ts';
import { roleOf } from '../../policy/files.ts';
import { readyLane } from '../../verify/ready-lane.ts';
import { writablePaths } from '../../verify/scope.ts';
import { siteEnv, uniqueName } from '../../verify/site.ts';
import { gatherBackground } from '../assignment/background.ts';
import { writeAssignment } from '../assignment/write.ts';
import { saveShared } from '../shared-changes.ts';
import { currentWork, type Done, siteOf, type Task } from '../task.ts';

/** Readies a run and records it. It is started by watching it, which a later engine can do as well as this one. */
export async function launch(task: Task, effect: Effect & { type: 'launch' }): Done {
  const { project, step, reason } = task;
  const { slot, backup, proves } = effect;
  const before = currentWork(task);
  const site = siteOf(task, before);
  const role = roleOf(before.config, effect.role);
  const id = `${escapeName(step)}.${role.name}.${uniqueName()}`;
  const dir = runDir(project, id);
  // If setup fails on this candidate, the worker has been told and is there to mend it.
  await readyLane(site, before.job.base, before.job.candidate.tree);
  const [shared, noPush, background] = await Promise.all([
    noteShared(project),
    pushGuard(project),
    gatherBackground(project, before, role, dir),
  ]);

  // Setup can take minutes, in which the Human may pause, edit the card or take back a yes.
  const work = currentWork(task);
  if (!decide(work, work.now).some((action) => isDeepStrictEqual({ ...action, reason }, { ...effect, step, reason })))
    return undefined;

  const { config, card } = work;
  const env = { ...noPush, ...siteEnv(site), PITWALL_ROLE: role.name, PITWALL_RUN: id };
  const place = { cwd: site.lane.cwd, lane: site.lane.dir };
  const writable = role.writes === 'targets' ? undefined : writablePaths(work, role);
  const request = {
    id,
    slot,
    ...place,
    writes: role.writes,
    writable,
    env,
    own: config.harnesses[slot.harness],
    providers: config.providers,
  };
  prepareRun(dir, request, writeAssignment(work, role, proves, background));
  saveShared(dir, shared);
  return {
    type: 'launched',
    run: { id, role: role.name, slot, backup, startedAt: work.now, card: card.digest, proves, reason },
  };
}
