import { listOf } from '../base/text.ts';
import type { Job } from '../memory/job.ts';
import { isPutAside } from '../memory/plan.ts';
import { type Action, apply, asking, type Move } from './actions.ts';
import { withinConcurrency } from './concurrency.ts';
import { cardFor, type Files, isPaused, type Work, workOf } from './files.ts';
import { proofMove } from './gate-move.ts';
import { isMended, projectQuestion, unreadQuestion } from './holds.ts';
import { besideMove, nextMove } from './next-move.ts';
import { holdingQuestion } from './questions.ts';
import { freeLane, nextCard, nextErrand, unmetDependencies } from './schedule.ts';
import { retryTime } from './slots.ts';

/** What is to be done now and why: one action for each job, or for each of its runs, and perhaps a step to open. */
export function decide(files: Files, now: number): Action[] {
  const wanted = files.state.jobs.flatMap((job) =>
    [decideJob(files, job, now)].flat().map((move): Action => ({ step: job.id, ...move })),
  );
  const actions = withinConcurrency(files, wanted);
  const orphan = files.state.questions.find(
    ({ step, landed, argv }) =>
      !landed && !argv && !actions.some((each) => each.step === step) && cardFor(files, step)?.status !== 'open',
  );
  if (orphan)
    return [
      ...actions,
      { step: orphan.step, ...apply({ type: 'withdrawn', id: orphan.id }, `${orphan.step} is no longer open.`) },
    ];
  const mended = files.state.questions.find((question) => isMended(files, question));
  if (mended) {
    const withdrawal = apply({ type: 'withdrawn', id: mended.id }, `${mended.id} no longer applies.`);
    return [{ step: mended.step, ...withdrawal }, ...actions];
  }
  const errand = nextErrand(files.state);
  if (errand) actions.push({ step: errand.id, type: 'open', reason: `You asked for ${errand.id}.` });
  // Work in flight gets a free lane before a new step does.
  const claimsLane = actions.some((action) => action.type === 'apply' && action.event.type === 'lane-changed');
  const card = claimsLane ? undefined : nextCard(files);
  if (!card) return actions;
  const unread = unreadQuestion(card);
  if (unread) return [...actions, { step: card.id, ...asking(unread) }];
  const ready = card.dependsOn.length > 0 ? 'what it depends on is finished' : 'it depends on nothing';
  return [...actions, { step: card.id, type: 'open', reason: `${card.id} is next, and ${ready}.` }];
}

/** Whether the Human has taken a job's card out of the plan. */
export const isLeaving = ({ job, card }: Pick<Work, 'job' | 'card'>): boolean => job.dropped || isPutAside(card.status);

function decideJob(files: Files, job: Job, now: number): Move | Move[] {
  const work = workOf(files, job.id, now);
  const question = holdingQuestion(files.state, job.id);
  const awaited = files.state.errands.find(({ about }) => about === job.id);
  const paused = isPaused(files.state, job.id);
  if (job.landing && !question)
    return { type: 'land', reason: `All six checks hold, so ${job.id} lands on ${job.branch}.` };
  if (!job.landing && (job.dropped || (work && isLeaving(work))) && question?.kind !== 'error') {
    return {
      type: 'shelve',
      reason: `${job.id} is ${job.dropped ? 'dropped' : work?.card.status}, so its work is put aside and kept.`,
    };
  }
  const doubt = doubtAbout(job, work);
  const hold = work && (projectQuestion(work) ?? (job.kind === 'audit' ? undefined : unreadQuestion(work.card)));
  if (work && job.runs.length > 0 && question?.kind !== 'error') {
    const others = question || paused || awaited || doubt || hold ? [] : [besideMove(work), proofMove(work)];
    return [
      ...job.runs.map((run): Move => ({ type: 'watch', run, reason: run.reason })),
      ...others.filter((move) => move !== undefined),
    ];
  }

  if (question?.kind === 'card' && !doubt)
    return apply({ type: 'withdrawn', id: question.id }, `${job.id} is open in the plan again.`);
  const retryAt = question && retryTime(files, question);
  if (question && !(retryAt !== undefined && retryAt <= now)) {
    return {
      type: 'wait',
      until: paused ? undefined : retryAt,
      reason: `${job.id} waits for your answer to ${question.id}.`,
    };
  }
  if (paused) return { type: 'wait', reason: `${job.id} is paused.` };
  if (doubt || !work) {
    const options = work ? ['continue', 'drop'] : ['drop'];
    return apply(
      { type: 'asked', question: { kind: 'card', text: doubt ?? '', options } },
      `${job.id} changed in the plan while in flight.`,
    );
  }
  const asked = files.state.questions.find(({ kind }) => kind === hold?.kind && kind !== 'unread');
  if (asked) return { type: 'wait', reason: `${job.id} waits for your answer to ${asked.id}.` };
  if (hold) return asking(hold);
  if (awaited) return { type: 'wait', reason: `${job.id} waits for the report of ${awaited.id}.` };
  const unmet = job.kind === 'step' ? unmetDependencies(files, work.card) : [];
  if (unmet.length > 0) {
    const reason = `${job.id} depends on ${listOf(unmet)}, which must be finished first.`;
    return job.lane ? apply({ type: 'lane-changed' }, reason) : { type: 'wait', reason };
  }
  if (job.lane) return nextMove(work);
  const lane = freeLane(files.state, files.config, job.id);
  return lane
    ? apply({ type: 'lane-changed', lane }, `${job.id} goes on in lane ${lane}.`)
    : { type: 'wait', reason: `${job.id} waits for a free lane.` };
}

/** A tick proves nothing, and a card can vanish with a switch of branch. Neither ends the work by itself. */
function doubtAbout(job: Job, work: Work | undefined): string | undefined {
  if (!work)
    return `${job.id} is in flight but no longer in STEPS.md. Put the card back to go on, or drop it; its work is kept.`;
  if (job.kind !== 'step' || work.card.status !== 'done') return undefined;
  return `${job.id} was marked done in STEPS.md, but Pitwall has not proved it and its work has not landed.`;
}
