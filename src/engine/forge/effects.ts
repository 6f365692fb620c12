import { UsageError } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { redact } from '../../base/secrets/redact.ts';
import { push } from '../../forge/branch.ts';
import type { Connection } from '../../forge/locate.ts';
import { requireSamePlace } from '../../forge/look.ts';
import { withMarker } from '../../forge/marker.ts';
import { failureLines } from '../../forge/untrusted.ts';
import { forgeText } from '../../memory/markdown/for-forge.ts';
import type { Failure } from '../../policy/forge/ci.ts';
import type { ForgeAction } from '../../policy/forge/decide.ts';
import type { ForgeEvent } from '../../policy/forge/take-in.ts';
import type { Pull } from '../../policy/state/forge.ts';
import { currentState } from '../../project/files.ts';
import { describePull, templateAt, withDescription } from '../../report/pull-request.ts';
import { obey } from '../obey.ts';
import { readyMerge } from './merging.ts';
import { passPushHook } from './push-hook.ts';

export interface ForgeTask {
  project: Project;
  connection: Connection;
  /** It is on record when this returns. */
  emit(event: ForgeEvent): void;
}

type ActionOf<Type> = ForgeAction & { type: Type };
type Effect<Type> = (task: ForgeTask, action: ActionOf<Type>, pull: Pull) => Promise<void>;

const MAX_FAILURES = 5;

const EFFECTS: { [Type in ForgeAction['type']]: Effect<Type> } = {
  async push({ project, connection, emit }, { commit, head, over }, pull) {
    const { branch } = pull;
    await passPushHook(project, { remote: connection.source.name, branch, commit, head }, connection.signal);
    // The hook may take minutes, in which the user may have taken back their yes.
    const now = currentState(project).forge.pull;
    if (!now?.mayPush || now.branch !== branch) return;
    await push(project, connection, pull, commit, over);
    emit({ type: 'pushed', commit });
  },
  async open({ project, connection, emit }, { branch: { fork, baseTip }, described }, { branch, base }) {
    const { title, parts, earlier } = await describePull(project, fork);
    const body = withDescription(await templateAt(project, baseTip), parts);
    emit({
      type: 'opened',
      request: await connection.forge.openDraft({ branch, base, title, body }),
      described,
      earlier,
    });
  },
  async describe({ project, connection: { forge }, emit }, { request, branch, described }) {
    const { parts, earlier } = await describePull(project, branch.fork);
    // Someone may have edited it since the look.
    const { body: before } = await forge.pull(request.number);
    const body = withDescription(before, parts);
    if (body !== before) await forge.setBody(request, body);
    emit({ type: 'described', described, earlier });
  },
  async command({ project, emit }, { key, order }) {
    const refusal = (error: unknown) => {
      if (error instanceof UsageError) return { text: error.message };
      throw error;
    };
    const { text } = typeof order === 'string' ? { text: order } : await obey(project, order).catch(refusal);
    emit({ type: 'commanded', reply: { key, text: `Pitwall: ${forgeText(text)}` } });
  },
  async post({ connection, emit }, { request, posts }) {
    for (const { key, text, thread } of posts) {
      await connection.forge.post(request, withMarker(redact(text), key), thread);
      emit({ type: 'posted', key });
    }
  },
  async repair({ emit }, { commit, checks }) {
    const failures: Failure[] = [];
    for (const [at, { name, output }] of checks.entries())
      failures.push({ name, lines: at < MAX_FAILURES ? failureLines(await output()) : 'Its output is left out.' });
    emit({ type: 'failures-read', commit, failures });
  },
  async merge({ project, emit }, { name, commit, tip }) {
    emit({ type: 'merge-readied', name, commit, change: await readyMerge(project, name, tip, commit) });
  },
  async ready({ connection, emit }, { request }) {
    await connection.forge.markReady(request);
    emit({ type: 'marked-ready' });
  },
};

export async function performOnForge(task: ForgeTask, action: ForgeAction): Promise<void> {
  const { pull } = currentState(task.project).forge;
  if (!pull) return;
  requireSamePlace(pull, task.connection);
  await (EFFECTS[action.type] as Effect<ForgeAction['type']>)(task, action, pull);
}
