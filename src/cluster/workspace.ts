// The workspace on a cluster. The pod runs the same workspace on its own copy of the lane; this passes it the orders.

import { basename, dirname } from 'node:path';
import { union } from '../base/data.ts';
import { ClusterFault } from '../base/errors.ts';
import { redactAll, redactFile } from '../base/secrets/redact.ts';
import { oneLine } from '../base/text.ts';
import { intoLane } from '../exec/environment.ts';
import { fields } from '../lanes/git/git.ts';
import { type GateResult, gateResultSchema } from '../policy/state/results.ts';
import type { Purpose } from '../workspace/bounds.ts';
import { secretsFor } from '../workspace/environment.ts';
import { gateLogsDir } from '../workspace/logs.ts';
import type { Remote } from '../workspace/remote.ts';
import { type LaneTurn, takeTurn } from '../workspace/turns.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { keysNamedBy } from './keys.ts';
import { podConfig, type Setting, type Told } from './messages.ts';
import { parcelOf } from './parcels.ts';
import type { Pod } from './pod.ts';
import { giveUp, heldFor, podFor, using } from './pods.ts';
import { Broken, type CallOptions, type Session } from './session.ts';
import { OUT_OF_MEMORY } from './standing.ts';
import { sendTree } from './trees.ts';
import { refuseOpenNetwork, refuseUnsentFiles } from './unfit.ts';

/** The sessions in which the lane was readied, each with the files that were changed here since. A new one knows nothing. */
const readied = new WeakMap<Session, string[]>();

export const remote: Remote = {
  async ready(workspace, how, base, tree) {
    const { lane, use } = workspace;
    const { cluster, setup } = use.config;
    if (!cluster) throw new Error('The settings name no cluster.');
    refuseOpenNetwork(use.config);
    await workspace.here().with({ setup: undefined })[how](base, tree);
    await refuseUnsentFiles(lane);
    const pod = await podFor(workspace, cluster);
    return inSession(workspace, pod, async (session) => {
      readied.delete(session);
      await sendTree(pod, session, base, tree);
      const included = (lane.notes.included ?? []).flatMap((path) => parcelOf(lane.project.root, path) ?? []);
      const input = { ...settingOf(workspace, pod, 'setup'), how, base, tree, included };
      const call = () => withLogs(workspace, session, (options) => session.call('ready', input, options));
      const ran = setup ? (await takeTurn({ kind: 'command' }, call, use)).result : await call();
      readied.set(session, []);
      return ran.result && checked(workspace, pod, { ...ran, result: ran.result }, setup ?? '');
    });
  },

  run: (workspace, command, purpose) =>
    inReadyPod(workspace, async (session, pod) => {
      const input = { ...settingOf(workspace, pod, purpose), command: toLane(workspace, command), purpose };
      const call = () => withLogs(workspace, session, (options) => session.call('run', input, options), command);
      return checked(workspace, pod, (await takeTurn({ kind: 'command' }, call, workspace.use)).result, command);
    }),

  tryGate: ({ workspace }, command, shuns) =>
    inReadyPod(workspace, async (session, pod) => {
      const { use } = workspace;
      const input = { ...settingOf(workspace, pod, 'gate'), command: toLane(workspace, command) };
      const call = () => withLogs(workspace, session, (options) => session.call('tryGate', input, options), command);
      // Pods may share a database, as lanes do.
      const inTurn = (its: LaneTurn['shuns']) => takeTurn({ kind: 'command', shuns: its }, call, use);
      const isExclusive = use.config.exclusiveGates.includes(command);
      const { result: tried, overlapped } = await (isExclusive
        ? use.exclusively(() => inTurn(() => true))
        : inTurn(shuns));
      const result = checked(workspace, pod, tried, command);
      return {
        ...redactAll({ tests: tried.tests, emptyPart: tried.emptyPart, scripts: tried.scripts }),
        result: overlapped && result.status !== 'green' ? { ...result, overlapped } : result,
      };
    }),

  startService: ({ workspace, placed, run }, service) =>
    inReadyPod(workspace, (session, pod) => {
      session.logs.add(service.log);
      const input = { ...settingOf(workspace, pod, 'gate'), placed, run, name: service.name };
      return session.call('startService', input, { signal: workspace.use.signal });
    }),

  // A session that has broken has taken them with it, and what it left is removed at the next check-out.
  stopServices: (workspace) => ifReady(workspace, (session) => session.call('stopServices', {})),
  tidy: (workspace) => ifReady(workspace, (session) => session.call('tidy', {})),

  placeOf: (workspace) => heldFor(workspace)?.record.job ?? '',
};

const settingOf = ({ lane, use }: Workspace, pod: Pod, purpose: Purpose): Setting => ({
  step: use.step,
  isForProofs: use.isForProofs,
  config: podConfig(use.config),
  keys: keysNamedBy(secretsFor(lane.project, use.config, purpose), pod.keys),
});

const toLane = ({ lane }: Workspace, command: string): string =>
  intoLane(command, { checkout: lane.project.root, dir: lane.dir });

async function ifReady(workspace: Workspace, act: (session: Session) => Promise<void>): Promise<void> {
  const session = heldFor(workspace)?.session;
  if (!session || !readied.has(session)) return;
  await act(session).catch((error) => {
    if (!(error instanceof Broken)) throw error;
  });
}

/** Nothing runs in a pod that was not readied for it. The effect fails instead, and is done again from its start. */
function inReadyPod<Result>(workspace: Workspace, act: (session: Session, pod: Pod) => Promise<Result>) {
  const { lane } = workspace;
  const pod = heldFor(workspace);
  return inSession(workspace, pod, async (session, its) => {
    const earlier = readied.get(session);
    if (!earlier) throw new Broken('The lane is not ready in it.');
    // Such as a mutant.
    const changed = fields(await lane.git(['diff-files', '-z', '--name-only']));
    const files = union(earlier, changed).flatMap((path) => parcelOf(lane.dir, path) ?? []);
    if (files.length > 0) await session.call('put', { folder: lane.dir, files });
    readied.set(session, changed);
    return act(session, its);
  });
}

async function inSession<Result>(
  { lane, use }: Workspace,
  pod: Pod | undefined,
  act: (session: Session, pod: Pod) => Promise<Result>,
): Promise<Result> {
  if (!pod) throw new Error(`The pod of lane ${lane.name} had to make room for another. The cluster may be too full.`);
  return using(pod, async () => {
    try {
      if (!pod.session) throw new Broken('It has closed.');
      return await act(pod.session, pod);
    } catch (error) {
      if (!(error instanceof Broken)) throw error;
      const text = `The connection to the pod ${pod.place} broke. ${oneLine(error.message, 300)}`;
      use.report.notice(text);
      // Only the cluster can say whether it ran out of memory.
      await pod.reach({ signal: use.signal, notice: use.report.notice }).catch((cause) => {
        throw use.signal?.aborted ? cause : giveUp(pod, cause);
      });
      throw new Error(text);
    }
  });
}

/** Copies the logs of what the call runs, as they grow. `shownAs` is the command as the user wrote it. */
async function withLogs<Result>(
  workspace: Workspace,
  session: Session,
  call: (options: CallOptions) => Promise<Result>,
  shownAs?: string,
): Promise<Result> {
  const { signal, report, config } = workspace.use;
  const logs: string[] = [];
  const onTold = (told: Told) => {
    if ('ended' in told) return report.ended(resultFrom(workspace, told.ended, config.setup ?? ''));
    logs.push(logOf(workspace, told.log));
    session.logs.add(told.log);
    report.started(shownAs ?? config.setup ?? '', told.log);
  };
  try {
    return await call({ signal, onTold });
  } finally {
    for (const log of logs) session.logs.delete(log);
    await Promise.all(logs.map(redactFile));
  }
}

function logOf({ lane, use }: Workspace, log: string): string {
  if (dirname(log) === gateLogsDir(lane.project, use.step) && /^\w+\.log$/.test(basename(log))) return log;
  throw new Error('The pod named a log outside its folder.');
}

/** Only what an exit status can say. The rest is for Main to find. */
function resultFrom(workspace: Workspace, sent: unknown, command: string): GateResult {
  const { status, ms, log, excerpt } = gateResultSchema.parse(sent);
  return { command, status, ms, log: logOf(workspace, log), ...(excerpt && redactAll({ excerpt })) };
}

function checked(workspace: Workspace, pod: Pod, ran: { result: unknown; lackedMemory: boolean }, command: string) {
  const result = resultFrom(workspace, ran.result, command);
  if (result.status === 'green' || !ran.lackedMemory) return result;
  throw new ClusterFault(`\`${oneLine(command, 200)}\` failed, and the pod ${pod.place} ${OUT_OF_MEMORY}`);
}
