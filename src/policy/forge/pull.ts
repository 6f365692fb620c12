// The user's orders about the pull request. All of it changes a draft of the state.

import { UsageError } from '../../base/errors.ts';
import { cardOf, type ProjectState } from '../context.ts';
import { situationOf } from '../jobs/find-context.ts';
import type { OrderOutcome } from '../orders/apply-order.ts';
import type { OrderOf } from '../orders/order.ts';
import { ask, withdraw } from '../questions/ask.ts';
import { pushQuestion } from '../questions/forge/push.ts';
import { PULL_ID, type Pull, pullSchema } from '../state/forge.ts';
import { allowPush, dropPull } from './consent.ts';
import { forgetEndedIssues } from './taken-issues.ts';

/** With `alone`, no engine is at work, and the one that starts must not begin to build. */
export function requestPull(files: ProjectState, order: OrderOf<'pull'>, now: number): OrderOutcome {
  const { state, plan } = files;
  const { forge } = state;
  const { wish, yes, questions, alone } = order;
  if (wish) {
    const isAnother = forge.pull !== undefined && forge.pull.branch !== wish.branch;
    dropPull(state);
    if (isAnother) forgetEndedIssues(files);
    forge.pull = pullSchema.parse(wish);
  }
  forge.requested = true;
  state.onlyErrands ||= alone;
  const { pull } = forge;
  if (!pull) return { reply: 'Going on.' };
  withdraw(state, ({ kind }) => kind === 'forge');
  if (forge.merge && cardOf(plan, forge.merge.step)?.status !== 'open') forge.merge = undefined;
  const allowed = [
    ...(yes && !pull.mayPush ? [describePush(pull)] : []),
    ...(questions && !forge.postsQuestions ? ['Post open questions, and take answers from my own account.'] : []),
  ].join(' ');
  forge.postsQuestions = questions ?? forge.postsQuestions;
  if (yes) allowPush(state, pull);
  else askToPush(files, pull, now);
  const record = allowed ? { title: 'Pull request', answer: `yes (${allowed})` } : undefined;
  return { reply: `Following ${pull.branch} on ${pull.repository}.`, record };
}

export function stopPull({ state }: ProjectState): OrderOutcome {
  const { pull, standingYes, postsQuestions } = state.forge;
  if (!pull && standingYes.length === 0 && !postsQuestions) throw new UsageError('No pull request is followed.');
  dropPull(state);
  state.forge.standingYes = [];
  state.forge.postsQuestions = false;
  const reply = 'Nothing more is pushed or posted without a new yes. What is on the forge stays as it is.';
  return { reply, record: { title: 'Pull request', answer: 'stop' } };
}

export function askToPush(files: ProjectState, pull: Pull, now: number): void {
  if (pull.mayPush || pull.unmade === 'for-issue') return;
  if (!pull.unmade && files.state.forge.standingYes.includes(pull.source)) pull.mayPush = true;
  else ask(situationOf(files, { step: PULL_ID }, now), pushQuestion, { text: describePush(pull) });
}

function describePush({ unmade, branch, source, repository, base }: Pull): string {
  const into = repository === source ? base : `${base} of ${repository}`;
  const push = `Push ${branch} to ${source} as it grows, and keep a pull request into ${into} up to date.`;
  return unmade ? `Make the branch ${branch} from this commit, and switch to it. ${push}` : push;
}
