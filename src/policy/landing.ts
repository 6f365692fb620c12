import { clip, listOf, plainText } from '../base/text.ts';
import { MAIN } from '../config/models.ts';
import type { Job } from '../memory/job.ts';
import type { State } from '../memory/state.ts';
import { replaceCandidate } from './candidate.ts';
import type { EventOf } from './events.ts';
import type { Files } from './files.ts';
import { union, type Work } from './files.ts';
import { resultsOf } from './gates.ts';
import { learnFromLanding } from './graph/learning.ts';
import { forgetMended } from './known-failures.ts';
import { ask, holds, withdraw } from './questions.ts';

const MAX_REFORMATS = 3;
const MAX_REFUSALS = 3;
const MAX_OLD_OFFERS = 5;

export function onReformatted(work: Work, { candidate, paths, made }: EventOf<'reformatted'>): void {
  const { job, state, now } = work;
  replaceCandidate(work, candidate, { harmless: true });
  // The hook is the Human's own, and so is its choice of files.
  job.widened = union(job.widened, paths);
  job.made = made;
  if (made || ++job.reformats < MAX_REFORMATS) return;
  const text = `A commit hook changes ${listOf(paths)} every time it runs, so what it would commit can never be checked first. Mend the hook.`;
  ask(state, job.id, now, { kind: 'landing', text });
}

export function onMessageRefused({ job, state, now }: Work, { output }: EventOf<'message-refused'>): void {
  const { refusals, byHuman } = job.message;
  job.message = { refusal: clip(plainText(output), 1500), refusals: refusals + 1, byHuman: false };
  if (job.message.refusals < MAX_REFUSALS && !byHuman) return;
  const text = `The commit hook keeps refusing the message for ${job.id}. Answer retry, with the message to use as your note.\n${job.message.refusal}`;
  ask(state, job.id, now, { kind: 'blocked', role: MAIN, text });
}

/** A hook has refused the commit message, and nobody has written another yet. */
export const needsMessage = ({ message }: Job): boolean => message.refusal !== undefined && !message.text;

export function onLandingAbandoned(
  state: State,
  job: Job,
  { obstacle }: EventOf<'landing-abandoned'>,
  now: number,
): void {
  job.landing = undefined;
  if (obstacle)
    ask(state, job.id, now, { kind: 'landing', text: `${job.id} is proved but cannot land yet. ${obstacle}` });
}

export function onLanded(files: Files, job: Job, { commit, gated }: EventOf<'landed'>): void {
  const { state } = files;
  learnFromLanding(files, job);
  forgetMended(state, resultsOf(job));
  state.landed = gated ? commit : undefined;
  if (state.turnToLand === job.id) state.turnToLand = undefined;
  state.jobs = state.jobs.filter((each) => each !== job);
  withdraw(state, (question) => question.step === job.id && holds(question));
  // An offer holds nothing, so it may be taken up after the landing.
  for (const offer of state.questions.filter(({ step }) => step === job.id))
    offer.landed = { branch: job.branch, base: job.base, commit };
  const lapsed = state.questions.filter(({ landed }) => landed).slice(0, -MAX_OLD_OFFERS);
  withdraw(state, (question) => lapsed.includes(question));
}
