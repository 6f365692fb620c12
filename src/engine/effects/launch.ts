import { isDeepStrictEqual } from 'node:util';
import { gatherBackground } from '../../assignment/background.ts';
import { fieldsFor } from '../../assignment/result-form.ts';
import { writeAssignment } from '../../assignment/write.ts';
import { type Project, runDir } from '../../base/project.ts';
import type { Role } from '../../config/types.ts';
import { runFiles } from '../../harness/runs/run-files.ts';
import { prepareRun } from '../../harness/runs/run-folder.ts';
import { escapeName } from '../../lanes/refs/refs.ts';
import { noteShared } from '../../lanes/refs/shared.ts';
import { type JobContext, roleOf } from '../../policy/context.ts';
import { asPlayed } from '../../policy/council/cast.ts';
import { decide } from '../../policy/decide.ts';
import type { Effect, EffectOf } from '../../policy/decision.ts';
import { owesNote } from '../../policy/stages/handoff-notes.ts';
import { noteKey, notesFor } from '../../policy/stages/notes.ts';
import { readFiles } from '../../project/files.ts';
import { writablePaths } from '../../verify/scope.ts';
import { gateLogsDir, uniqueName } from '../../workspace/logs.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { saveShared } from '../kept/shared-changes.ts';
import { workspaceOf } from '../workspaces.ts';
import { currentContext, type Done, type EffectContext } from './context.ts';
import { type Surroundings, surround } from './surround.ts';

interface Readied {
  before: JobContext;
  workspace: Workspace;
  id: string;
  role: Role;
  around: Surroundings;
}

/** Readies a run and records it. It is started by watching it, which a later engine can do as well as this one. */
export async function launch(task: EffectContext, effect: EffectOf<'launch'>): Done {
  const before = asPlayed(currentContext(task), effect);
  const workspace = workspaceOf(task, before, effect.seat);
  const role = roleOf(before, effect.role);
  const id = `${escapeName(task.step)}.${role.name}.${uniqueName()}`;
  // A run that only reads, and judges no change, needs nothing installed.
  const onlyReads =
    role.writes === 'nothing' && (before.errand || effect.sitting || effect.mends || role.output === 'triage');
  const setup = onlyReads ? undefined : before.config.setup;
  // If setup fails on this candidate, the worker is told and is there to mend it.
  const failure = await workspace.with({ setup }).checkOut(before.attempt.base, before.attempt.candidate.tree);
  const coming = {
    id,
    role,
    proves: effect.proves,
    setup: setup ? { command: setup, failure } : undefined,
    isMend: effect.mends !== undefined,
  };
  return surround(workspace, before, coming, (around) =>
    recordRun(task, effect, { before, workspace, id, role, around }),
  );
}

async function recordRun(task: EffectContext, effect: EffectOf<'launch'>, readied: Readied): Done {
  const { project, reason } = task;
  const { slot, backup, proves, seat, sitting, mends } = effect;
  const { before, workspace, id, role, around } = readied;
  const dir = runDir(project, id);
  const purpose = role.writes === 'nothing' ? 'reader' : 'worker';
  const [shared, environment, background, remote] = await Promise.all([
    noteShared(project),
    workspace.environment(purpose),
    gatherBackground(project, before, role, dir, effect),
    workspace.use.remote,
  ]);

  // Setup can take minutes, in which the user may pause, edit the card or take back a yes.
  const context = asPlayed(currentContext(task), effect);
  const on = seat === undefined ? undefined : before.attempt.candidate.tree;
  const isOutdated = on !== undefined && on !== context.attempt.candidate.tree;
  if (isOutdated || !isStillWanted(task, effect, context.now)) return undefined;

  const { config, subject } = context;
  const env = {
    ...around.env,
    PITWALL_STEP: task.step,
    PITWALL_ROLE: role.name,
    PITWALL_RUN: id,
    ...(sitting && { PITWALL_SITTING: sitting }),
  };
  const place = { cwd: workspace.lane.cwd, lane: workspace.lane.dir };
  const writes = role.writes === 'scratch' ? 'targets' : role.writes;
  const writable = writes === 'targets' ? undefined : writablePaths(context, role);
  const request = {
    id,
    slot,
    ...place,
    ...around.request,
    writes,
    fields: fieldsFor(context, role, effect),
    optional: owesNote(context, role.name) ? [] : ['handoff' as const],
    writable,
    sandbox: workspace.policy({
      purpose,
      ...around.needs,
      read: [dir, ...toldOf(context, project)],
      refusedLog: runFiles(dir).refused,
    }),
    pod: remote && { job: remote.placeOf(workspace), read: toldOf(context, project) },
    mcp: config.sandbox.access.mcp.includes(role.name),
    environment,
    env,
    own: config.harnesses[slot.harness],
    providers: config.providers,
  };
  const assignment = writeAssignment(context, role, effect, { ...background, surroundings: around.text }, dir);
  prepareRun(dir, request, assignment);
  saveShared(dir, shared);
  const run = {
    id,
    role: role.name,
    slot,
    backup,
    proves,
    reason,
    seat,
    sitting,
    mends,
    on,
    racer: context.attempt.racer?.number,
  };
  const given = { card: subject.digest, heard: notesFor(context).map(noteKey), overtaken: false };
  return { type: 'launched', run: { ...run, ...given, startedAt: context.now }, shown: before.plan };
}

/** The logs and artifacts that an assignment may point at. */
const toldOf = ({ job, attempt, errand }: JobContext, project: Project): string[] => [
  ...[job.id, errand?.about].flatMap((step) => (step ? gateLogsDir(project, step) : [])),
  ...attempt.handoffs.map(({ run }) => runFiles(runDir(project, run)).artifacts),
];

/** Whether the policy would decide on this launch again, for whatever reason. */
const isStillWanted = ({ project, step, reason }: EffectContext, effect: Effect, now: number): boolean =>
  decide(readFiles(project), now).some((action) =>
    isDeepStrictEqual({ ...action, reason }, { ...effect, step, reason }),
  );
