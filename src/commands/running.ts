// Starting the work, pausing it, and answering its questions.

import { describeProblem, UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { giveOrder, startEngine } from '../client/engine.ts';
import { preflight } from '../client/preflight.ts';
import { isPaused } from '../policy/context.ts';
import { findCard } from '../policy/lookup.ts';
import { isErrandId } from '../policy/state/errand.ts';
import { currentState, readFiles } from '../project/files.ts';
import { isEngineUp } from '../project/lock.ts';
import { currentStatus } from '../project/public-status.ts';
import { type Observer, resumeErrand } from './errands.ts';
import { type Receipt, requireHuman, requireRightToRun, submit } from './order.ts';
import { pauseWork } from './pause-work.ts';

export interface WorkStarted {
  /** The work was running already. */
  attached: boolean;
  /** Lets an engine that was started with `hold` end. */
  letGo(): void;
}

export type Answered = Receipt &
  (
    | { kind: 'answered'; isActedOn: boolean }
    /** The Human is in the middle of an exchange, so the errand goes on. */
    | { kind: 'errand-answered'; id: string }
    /** A command that Main proposed. It is the caller's to run. */
    | { kind: 'command-approved'; argv: string[] }
    | { kind: 'command-declined' }
  );

export async function startWork(
  project: Project,
  { until: typed, watch = false, hold }: { until?: string; watch?: boolean; hold?: boolean },
  observer?: Observer,
): Promise<WorkStarted> {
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
    const warnings = [...plan.warnings.map(describeProblem), ...(await preflight(project, files))];
    for (const warning of warnings) observer?.warn?.(warning);
  }
  await giveOrder(project, {
    type: 'resume',
    anew: !attached || until !== undefined,
    until,
    watch: watch || (before.watching && until === undefined),
  });
  observer?.starting?.();
  return { attached, letGo: await startEngine(project, { hold }) };
}

export async function pause(
  project: Project,
  { now = false }: { now?: boolean },
  observer?: Observer,
): Promise<Receipt> {
  requireHuman('pause');
  return { notice: await pauseWork(project, now, (text) => observer?.warn?.(text)) };
}

/** With `resume`, the work goes on at once, even if it was paused or no engine was up. */
export async function answerQuestion(
  project: Project,
  { id, option, note = '', resume }: { id: string; option: string; note?: string; resume?: boolean },
  observer?: Observer,
): Promise<Answered> {
  requireRightToRun(project, 'answer');
  const wasUp = isEngineUp(project);
  const question = currentState(project).questions.find((each) => each.id.toLowerCase() === id.toLowerCase());
  const { notice } = await submit(project, 'answer', { type: 'answer', id, option, words: note });
  if (question?.kind === 'command') {
    if (option === 'run') return { kind: 'command-approved', argv: question.argv, notice };
    return { kind: 'command-declined', notice };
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
