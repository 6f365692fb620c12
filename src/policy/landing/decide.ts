// Proved steps take turns at the rebase, the last gates and the commit. Racing for the branch would be as safe,
// but every landing would waste the gates of all who lost.

import { shortHash } from '../../base/text.ts';
import { MAIN } from '../../config/models.ts';
import { closingFaults, firstDue } from '../checks/kind.ts';
import { isLanding, type JobContext, type StepContext, titleOf } from '../context.ts';
import { apply, type Decision, wait } from '../decision.ts';
import { contextOf } from '../jobs/find-context.ts';
import { holdingQuestion } from '../questions/table.ts';
import { decideLaunch } from '../runs/launch.ts';
import { pendingStages } from '../stages/standing.ts';
import type { Attempt } from '../state/attempt.ts';

/** Nothing once it is this step's turn. */
export function decideTurn(context: StepContext): Decision | undefined {
  const { step, state, config, now } = context;
  if (config.lanes === 1 || state.turnToLand === step) return undefined;
  const ahead = state.turnToLand && contextOf(context, { step: state.turnToLand }, now);
  return ahead && usesTurn(ahead)
    ? wait(`${step} is proved, and waits for ${ahead.step} to land.`)
    : apply({ type: 'turn-taken' }, `${step} is proved, and is the next to land.`);
}

export function decideLanding(context: StepContext): Decision {
  const { step, attempt, config, state } = context;
  const due = firstDue((check) => check.onCandidate?.(context, 'landing'));
  if (due) return due;
  if (needsMessage(attempt)) {
    const reason = `A hook refused the commit message, so ${titleOf(config, MAIN)} writes another.`;
    return decideLaunch(context, { role: MAIN, proves: [] }, reason);
  }
  const needless = holdingQuestion(state, step);
  if (needless) return apply({ type: 'withdrawn', id: needless.id }, `${step} no longer needs the model that failed.`);
  const [fault] = closingFaults(context);
  if (fault)
    return apply({ type: 'handoffs-voided', fault }, `${step} cannot close because ${fault}, so its stages run again.`);
  const tree = shortHash(attempt.candidate.tree);
  return { type: 'commit', reason: `Every check holds on ${tree}, so ${step} is committed.` };
}

/** One that needs a worker or the Human keeps nobody waiting. */
function usesTurn(context: JobContext): boolean {
  const { step, job, attempt, state } = context;
  if (!attempt.lane || holdingQuestion(state, step) || state.errands.some(({ about }) => about === step)) return false;
  return isLanding(job) || (job.kind === 'step' && pendingStages(context).length === 0 && !needsMessage(attempt));
}

/** A hook has refused the commit message, and nobody has written another yet. */
const needsMessage = ({ message }: Attempt): boolean => message.refusal !== undefined && !message.text;
