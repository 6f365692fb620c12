import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../../base/contract.ts';
import { runDir } from '../../base/project.ts';
import type { Role } from '../../config/types.ts';
import { prepareRun } from '../../harness/run-folder.ts';
import { escapeName } from '../../lanes/names.ts';
import { pushGuard } from '../../lanes/push-guard.ts';
import { noteShared } from '../../lanes/shared.ts';
import type { Effect } from '../../policy/actions.ts';
import { decide } from '../../policy/decide.ts';
import { roleOf, type Work } from '../../policy/files.ts';
import { readyLane } from '../../verify/ready-lane.ts';
import { writablePaths } from '../../verify/scope.ts';
import { type Site, siteEnv, uniqueName } from '../../verify/site.ts';
import { gatherBackground } from '../assignment/background.ts';
import { writeAssignment } from '../assignment/write.ts';
import { readFiles } from '../files.ts';
import { saveShared } from '../shared-changes.ts';
import { currentWork, type Done, siteOf, type Task } from '../task.ts';
import { type Surroundings, surround } from './surround.ts';

interface Readied {
  before: Work;
  site: Site;
  id: string;
  role: Role;
  around: Surroundings;
}

/** Readies a run and records it. It is started by watching it, which a later engine can do as well as this one. */
export async function launch(task: Task, effect: Effect & { type: 'launch' }): Done {
  const before = currentWork(task);
  const site = siteOf(task, before);
  const role = roleOf(before.config, effect.role);
  const id = `${escapeName(task.step)}.${role.name}.${uniqueName()}`;
  // An errand that only reads needs nothing installed.
  const setup = before.errand && role.writes === 'nothing' ? undefined : site.config.setup;
  // If setup fails on this candidate, the worker has been told and is there to mend it.
  await readyLane({ ...site, config: { ...site.config, setup } }, before.job.base, before.job.candidate.tree);
  const coming = { id, role, proves: effect.proves };
  return surround(site, before, coming, (around) => prepare(task, effect, { before, site, id, role, around }));
}

async function prepare(task: Task, effect: Effect & { type: 'launch' }, readied: Readied): Done {
  const { project, step, reason } = task;
  const { slot, backup, proves } = effect;
  const { before, site, id, role, around } = readied;
  const dir = runDir(project, id);
  const [shared, noPush, background] = await Promise.all([
    noteShared(project),
    pushGuard(project),
    gatherBackground(project, before, role, dir),
  ]);

  // Setup can take minutes, in which the Human may pause, edit the card or take back a yes.
  const work = currentWork(task);
  if (
    !decide(readFiles(project), work.now).some((action) =>
      isDeepStrictEqual({ ...action, reason }, { ...effect, step, reason }),
    )
  )
    return undefined;

  const { config, card } = work;
  const env = { ...around.env, ...noPush, ...siteEnv(site), PITWALL_ROLE: role.name, PITWALL_RUN: id };
  const place = { cwd: site.lane.cwd, lane: site.lane.dir };
  const writes = role.writes === 'scratch' ? 'targets' : role.writes;
  const writable = writes === 'targets' ? undefined : writablePaths(work, role);
  const request = {
    id,
    slot,
    ...place,
    ...around.request,
    writes,
    fields: fieldsOf(role.output),
    writable,
    env,
    own: config.harnesses[slot.harness],
    providers: config.providers,
  };
  prepareRun(dir, request, writeAssignment(work, role, proves, { ...background, surroundings: around.text }));
  saveShared(dir, shared);
  return {
    type: 'launched',
    run: { id, role: role.name, slot, backup, startedAt: work.now, card: card.digest, proves, reason },
  };
}
