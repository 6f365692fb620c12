// How a job or an errand leaves a draft of the state without landing.

import { assign } from '../../base/data.ts';
import { errandOf, jobOf, runsOf, type Situation } from '../context.ts';
import { withdraw } from '../questions/ask.ts';
import { raceOf, recordRacer } from '../races/race.ts';
import type { Attempt } from '../state/attempt.ts';
import { isErrandId } from '../state/errand.ts';
import type { State } from '../state/state.ts';
import { leaveForNextJob } from './carried.ts';
import type { Job } from './kind.ts';

/** With its last attempt the job ends. Its open findings, the user's answers and its kept work wait for the card's next job. */
export function endAttempt(state: State, job: Job, attempt: Attempt, restore?: string): void {
  const race = raceOf(job);
  if (race && attempt.racer) recordRacer(race, attempt, restore);
  if (job.attempts.length > 1) {
    const own = state.questions.filter((question) => question.step === job.id && question.attempt === attempt.number);
    withdraw(state, (question) => own.includes(question) && question.kind === 'model-failure');
    for (const question of own) question.attempt = undefined;
    job.attempts.splice(job.attempts.indexOf(attempt), 1);
    return;
  }
  forget(state, job.id);
  for (const { id, by, about } of state.errands) if (by && about === job.id) drop(state, id);
  if (!isErrandId(job.id)) leaveForNextJob(state, job, attempt, restore);
}

/** An errand with no worker goes at once. Anything else is left for the engine to stop and put aside. */
export function drop(state: State, id: string): void {
  const job = jobOf(state, id);
  const errand = errandOf(state, id);
  const asked = errand?.by && jobOf(state, errand.about)?.facts.findLast(({ observed }) => observed === errand.text);
  if (asked) asked.why = 'a side task was asked for and dropped, so there is no report';
  if (!job || (isErrandId(id) && runsOf(job).length === 0)) forget(state, id);
  else for (const attempt of job.attempts) attempt.dropped = true;
}

/** Nothing that was found holds for a new tip, so the errand opens again. */
export function reopenErrand({ state, step }: Situation): void {
  const errand = errandOf(state, step);
  state.jobs = state.jobs.filter(({ id }) => id !== step);
  withdraw(state, (question) => question.step === step);
  if (errand) errand.reports = [];
  if (errand?.kind === 'release') assign(errand, { waived: [], approved: [] });
}

/** Takes a job or an errand out of the state. The commands that Main proposed in it stay on offer. */
export function forget(state: State, id: string): void {
  state.jobs = state.jobs.filter((job) => job.id !== id);
  state.errands = state.errands.filter((errand) => errand.id !== id);
  withdraw(state, ({ step, kind }) => step === id && kind !== 'command');
}
