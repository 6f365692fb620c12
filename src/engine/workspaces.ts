// The workspaces of a job, and how what runs in them is told to the journal.

import { without } from '../base/data.ts';
import { formatDuration, oneLine, plural } from '../base/text.ts';
import type { Config } from '../config/types.ts';
import type { Round } from '../gates/round.ts';
import { Lane, type Work } from '../lanes/lane.ts';
import { sideLane } from '../lanes/names.ts';
import { tickCard } from '../memory/steps-edit.ts';
import { type JobContext, jobOf } from '../policy/context.ts';
import type { Trial } from '../policy/decision.ts';
import { confinedConfig, forgeLogins } from '../policy/forge/work.ts';
import { ownGatesOf } from '../policy/gates/results.ts';
import { laneName } from '../policy/stages/standing.ts';
import type { Attempt } from '../policy/state/attempt.ts';
import type { GateResult } from '../policy/state/results.ts';
import { readFiles } from '../project/files.ts';
import { record } from '../project/journal.ts';
import { inTurn } from '../project/lock.ts';
import { readStepRecord } from '../project/step-record.ts';
import { Workspace } from '../workspace/workspace.ts';
import { subjectOfCard } from './commits/commit-message.ts';
import { memoryToCommit } from './commits/memory-commit.ts';
import { type EffectContext, laneOf, notice, ofRacer } from './effects/context.ts';

type User = Pick<EffectContext, 'project' | 'step' | 'racer'> & { signal?: AbortSignal };

const SAID: Record<GateResult['status'], string> = {
  green: 'is green',
  flaky: 'is flaky: red, then green',
  known: 'has only known failures',
  red: 'is red',
  timeout: 'timed out',
  unusable: 'cannot be used',
};

/** Where the job's workers run. */
export const workspaceOf = (task: EffectContext, context: JobContext, seat?: number): Workspace =>
  workspaceIn(task, laneOf(task.project, context, seat), context.config, false);

/** The two lanes that go with the one of this name, in which no worker runs. Work `ahead` is in the base too. */
export function cleanWorkspaces(user: User, name: string, config: Config, own: Work[] = [], ahead: Work[] = []) {
  const { project } = user;
  const landedAs = (step: string) => {
    const attempt = readStepRecord(project, step)?.job.attempts[0];
    return attempt && workOf(config, step, attempt);
  };
  const clean = (lane: string, work: Work[]) =>
    workspaceIn(user, new Lane(project, lane), config, true).proving({ work, landedAs });
  return {
    workspace: clean(sideLane(name, 'proof'), [...ahead, ...own]),
    baseWorkspace: clean(sideLane(name, 'base'), ahead),
  };
}

/** Tests that are added later leave it part of the step. Work that no run has handed off is known only by its tree. */
function workOf({ roles }: Config, step: string, { candidate, handoffs }: Attempt): Work {
  const runs = handoffs.filter(({ role }) => roles.get(role)?.writes !== 'nothing').map(({ run }) => run);
  return { step, source: runs.length > 0 ? candidate.source : candidate.tree, runs };
}

/** For runs that are meant to fail. They are not told as gates, and nothing is ever taken from the lane. */
export const scratchWorkspace = (user: User, lane: string, config: Config): Workspace =>
  untold(workspaceIn(user, new Lane(user.project, lane), config, true));

/** A workers' lane that no step has yet. */
export function spareWorkspace(user: User, lane: number, config: Config): Workspace {
  const workspace = workspaceIn(user, new Lane(user.project, laneName(lane)), config, false);
  return untold(workspace, workspace.use.report.notice);
}

export const untold = ({ lane, use }: Workspace, notice = (_text: string) => {}): Workspace =>
  new Workspace(lane, { ...use, report: { started() {}, ended() {}, notice } });

/** A clean round on the job's candidate. In the queue it has another base, and other cards are ticked before its own. */
export function roundOf(
  task: EffectContext,
  context: JobContext,
  commands: string[],
  { stacked, tree = context.attempt.candidate.tree }: Partial<Pick<Trial, 'stacked' | 'tree'>> = {},
): Round {
  const { project, step } = task;
  const { attempt, state } = context;
  // The code of those ahead runs too, and must reach no more than it may in their own lanes.
  const config = (stacked?.steps ?? []).reduce((config, id) => confinedConfig({ state, config }, id), context.config);
  const isOfCandidate = stacked || tree === attempt.candidate.tree;
  const own = isOfCandidate ? workOf(config, step, attempt) : { step, source: tree, runs: [] };
  const ahead = (stacked?.steps ?? []).flatMap((id) => jobOf(state, id) ?? []);
  const theirs = ahead.map(({ id, attempts }) => workOf(config, id, attempts[0]));
  const round = {
    ...cleanWorkspaces(task, laneOf(project, context).name, config, [own], theirs),
    base: stacked?.base ?? attempt.base,
    tree,
    changed: attempt.candidate.files > 0,
    commands,
  };
  // A release is held by a known failure too.
  if (context.kind !== 'step')
    return { ...round, own: without(commands, ...config.gates, ...config.landGates), known: [] };
  return {
    ...round,
    own: ownGatesOf(context.card),
    known: context.state.known,
    landing: async () => ({
      message: attempt.message.text ?? (await subjectOfCard(project, attempt.base, context.card)),
      memory: await memoryToCommit(project, config, (text) =>
        [...(stacked?.steps ?? []), step].reduce((ticked, id) => tickCard(ticked, id), text),
      ),
    }),
    mendsSetup: context.job.baseline === 'waived',
  };
}

function workspaceIn(user: User, lane: Lane, config: Config, isForProofs: boolean): Workspace {
  const { project, step, signal } = user;
  const onWait = () => notice(user, 'Waiting for an exclusive gate in another lane to end.');
  const { state, sandbox } = readFiles(project);
  return new Workspace(lane, {
    step,
    config: confinedConfig({ state, config }, step),
    forgeLogins: forgeLogins({ state, config }),
    signal,
    isForProofs,
    isSandboxed: sandbox.isOn,
    remote: config.cluster && import('../cluster/workspace.ts').then(({ remote }) => remote),
    exclusively: (act) => inTurn(project, 'turn-for-gate', act, { signal, onWait }),
    report: {
      started: (command, log) =>
        record(project, {
          type: 'gate-started',
          step,
          command,
          log,
          text: ofRacer(user, `Running \`${oneLine(command, 200)}\`.`),
        }),
      ended: (result) => record(project, { type: 'gate', step, result, text: ofRacer(user, describe(result)) }),
      notice: (text) => notice(user, text),
    },
  });
}

function describe({ command, service, status, tests, ms }: GateResult): string {
  const what = service ? `The service ${service} did not get ready` : `\`${oneLine(command, 200)}\` ${SAID[status]}`;
  return `${what} (${tests === undefined ? '' : `${plural(tests, 'test')}, `}${formatDuration(ms)}).`;
}
