// Starting the work, pausing it, and answering its questions.

import { describeProblem, UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { FrozenEngine, giveOrder, isStillHolder, startEngine } from '../client/engine.ts';
import { preflight } from '../client/preflight.ts';
import { signalIfThere } from '../exec/processes.ts';
import { decisionWarnings } from '../memory/decision-warnings.ts';
import { findCard, isPaused, liveRuns } from '../policy/context.ts';
import { isErrandId } from '../policy/state/errand.ts';
import { isForgeId } from '../policy/state/forge.ts';
import { currentState, readFiles } from '../project/files.ts';
import { engineDied, type Holder, isEngineUp } from '../project/lock.ts';
import { currentStatus } from '../project/public-status.ts';
import { URGENT_SILENCE_MS } from '../project/socket.ts';
import { isTrusted } from '../project/trust.ts';
import { type Observer, resumeErrand } from './errands.ts';
import { type Receipt, requireRightToRun, requireUser, submit } from './order.ts';

type AnswerRequest = { id: string; option: string; note?: string; resume?: boolean };
type RunRequest = { until?: string; watch?: boolean; hold?: boolean };

type Answered = Receipt &
  (
    | { kind: 'answered'; isActedOn: boolean }
    /** The user is in the middle of an exchange, so the errand goes on. */
    | { kind: 'errand-answered'; id: string }
    /** The engine is at the forge for it. */
    | { kind: 'forge-answered' }
    /** A command that Main proposed. It is the caller's to run. */
    | { kind: 'command-approved'; argv: string[] }
    | { kind: 'command-declined' }
  );

/** It has `attached` if the work was running already. `letGo` lets an engine that was started with `hold` end. */
export async function startWork(project: Project, request: RunRequest, observer?: Observer) {
  const { until: typed, watch = false, hold } = request;
  requireRightToRun(project, 'run');
  if (watch && typed !== undefined)
    throw new UsageError('--watch takes every new card, and --until stops at one. Give one of them.');
  const files = readFiles(project);
  const { plan, state } = files;
  const until = typed === undefined ? undefined : findCard(plan, typed).id;
  const before = currentStatus(project);
  const attached = before.state === 'running' && !state.paused && !state.onlyErrands;
  const awaitsCards = watch && plan.cards.length === 0;
  if (!attached && !awaitsCards) {
    const unread = [...plan.warnings, ...decisionWarnings(project, files.decisions)];
    const warnings = [...unread.map(describeProblem), ...(await preflight(project, files))];
    for (const warning of warnings) observer?.warn?.(warning);
  }
  const watches = watch || (before.watching && until === undefined);
  await giveOrder(project, { type: 'resume', anew: !attached || until !== undefined, until, watch: watches });
  observer?.starting?.();
  return { attached, letGo: await startEngine(project, { hold }) };
}

/** Pauses whatever state the engine is in. To pause `now`, one that is frozen is ended. */
export async function pause(project: Project, { now = false }, observer?: Observer): Promise<Receipt> {
  requireUser('pause');
  let died = engineDied(project);
  const order = { type: 'pause', now } as const;
  const reply = await giveOrder(project, order).catch((error: unknown) => {
    if (!now || !(error instanceof FrozenEngine)) throw error;
    died = true;
    endFrozen(project, error.holder, observer);
    return giveOrder(project, order);
  });
  // What a dead engine left running needs another to end it and keep its work.
  const isLeft = died || liveRuns(currentState(project)).length > 0;
  if (isLeft && isTrusted(project)) await startEngine(project);
  return { notice: reply.text };
}

function endFrozen(project: Project, holder: Holder, observer?: Observer): void {
  if (!isStillHolder(project, holder)) return;
  // No other signal reaches a process that is stopped or stuck.
  signalIfThere(holder.pid, 'SIGKILL');
  observer?.warn?.(
    `The engine (process ${holder.pid}) gave no sign of life for ${URGENT_SILENCE_MS / 1000} seconds, so it was ended.`,
  );
}

/** With `resume`, the work goes on at once, even if it was paused or no engine was up. */
export async function answerQuestion(project: Project, request: AnswerRequest, observer?: Observer): Promise<Answered> {
  const { id, option, note = '', resume } = request;
  requireRightToRun(project, 'answer');
  const wasUp = isEngineUp(project);
  const question = currentState(project).questions.find((each) => each.id.toLowerCase() === id.toLowerCase());
  const { notice } = await submit(project, 'answer', { type: 'answer', id, option, words: note });
  if (question?.kind === 'command') {
    if (option === 'run') return { kind: 'command-approved', argv: question.argv, notice };
    return { kind: 'command-declined', notice };
  }
  if (question && isForgeId(question.step)) {
    await giveOrder(project, { type: 'pull', alone: !isEngineUp(project) });
    observer?.starting?.();
    await startEngine(project);
    return { kind: 'forge-answered', notice };
  }
  if (question && isErrandId(question.step)) {
    await resumeErrand(project, { id: question.step }, observer);
    return { kind: 'errand-answered', id: question.step, notice };
  }
  if (resume) {
    await giveOrder(project, { type: 'resume', anew: false });
    await startEngine(project);
    return { kind: 'answered', isActedOn: true, notice };
  }
  const isHeld = question && isPaused(currentState(project), question.step);
  return { kind: 'answered', isActedOn: wasUp && !isHeld, notice };
}
