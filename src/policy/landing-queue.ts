// Proved steps take turns at the rebase, the last gates and the commit. Racing for the branch would be as safe,
// but every landing would waste the gates of all who lost.
import { apply, type Move } from './actions.ts';
import { type Work, workOf } from './files.ts';
import { needsMessage } from './landing.ts';
import { holdingQuestion } from './questions.ts';
import { debtsOf } from './standing.ts';

/** Nothing once it is this job's turn. */
export function queueMove(work: Work): Move | undefined {
  const { job, state, config, now } = work;
  if (config.lanes === 1 || state.turnToLand === job.id) return undefined;
  const ahead = workOf(work, state.turnToLand ?? '', now);
  return ahead && usesTurn(ahead)
    ? { type: 'wait', reason: `${job.id} is proved, and waits for ${ahead.job.id} to land.` }
    : apply({ type: 'turn-taken' }, `${job.id} is proved, and is the next to land.`);
}

/** One that needs a worker or the Human keeps nobody waiting. */
function usesTurn(work: Work): boolean {
  const { job, state } = work;
  if (!job.lane || holdingQuestion(state, job.id) || state.errands.some(({ about }) => about === job.id)) return false;
  return job.landing !== undefined || (debtsOf(work).length === 0 && !needsMessage(job));
}
