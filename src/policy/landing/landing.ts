// What the commit's hooks, and the move of the branch, do to a draft of the state.

import { union } from '../../base/data.ts';
import { clip, listOf, plainText } from '../../base/text.ts';
import { MAIN } from '../../config/models.ts';
import type { ProjectState, Situation, StepContext } from '../context.ts';
import type { EventOf } from '../events.ts';
import { noteLanding } from '../forge/comments.ts';
import { forgetMended, resultsOf } from '../gates/results.ts';
import type { StepJob } from '../jobs/kind.ts';
import { ask, withdraw } from '../questions/ask.ts';
import { blockedQuestion } from '../questions/run/blocked.ts';
import { landingQuestion } from '../questions/step/landing.ts';
import { holds, type Question } from '../questions/table.ts';
import { addToReview } from '../review/marks.ts';
import { learnFromLanding } from '../routing/learning.ts';
import { replaceCandidate } from '../stages/candidate.ts';
import { onLandedFromQueue } from './queue-events.ts';

const MAX_REFORMATS = 3;
const MAX_REFUSALS = 3;
const MAX_OLD_OFFERS = 5;

export function onReformatted(context: StepContext, { candidate, paths, made }: EventOf<'reformatted'>): void {
  const { job } = context;
  replaceCandidate(context, candidate, { harmless: true });
  // The hook is the user's own, and so is its choice of files.
  job.widened = union(job.widened, paths);
  job.made = made;
  if (made) return;
  job.reformats += 1;
  if (job.reformats < MAX_REFORMATS) return;
  const text = `A commit hook changes ${listOf(paths)} every time it runs, so what it would commit can never be checked first. Fix the hook.`;
  ask(context, landingQuestion, { text });
}

export function onMessageRefused(context: StepContext, { output }: EventOf<'message-refused'>): void {
  const { step, attempt } = context;
  const { refusals, byHuman } = attempt.message;
  attempt.message = { refusal: clip(plainText(output), 1500), refusals: refusals + 1, byHuman: false };
  if (attempt.message.refusals < MAX_REFUSALS && !byHuman) return;
  const text = `The commit hook keeps refusing the message for ${step}. Answer retry, with the message to use as your note.\n${attempt.message.refusal}`;
  ask(context, blockedQuestion, { role: MAIN, text });
}

export function onLandingEnded(context: Situation, event: EventOf<'landed' | 'landing-abandoned'>): void {
  const { job } = context;
  if (job?.kind !== 'step') return;
  job.landing = undefined;
  if (event.type === 'landed') onLanded(context, job, event);
  else if (event.obstacle)
    ask(context, landingQuestion, { text: `${job.id} is proved but cannot land yet. ${event.obstacle}` });
}

function onLanded(files: ProjectState, job: StepJob, { commit, gated }: EventOf<'landed'>): void {
  const { state } = files;
  const [attempt] = job.attempts;
  learnFromLanding(files, job);
  addToReview(files, job, commit);
  noteLanding(files, job, commit);
  forgetMended(state, resultsOf(attempt));
  state.landed = gated ? commit : undefined;
  onLandedFromQueue(files, job);
  state.jobs = state.jobs.filter((each) => each !== job);
  withdraw(state, (question) => question.step === job.id && holds(question));
  const isCalledFor = (role: string) =>
    attempt.candidate.blast.some(({ kind }) => files.config.roles.get(role)?.offeredOn.includes(kind));
  withdraw(state, (question) => question.kind === 'offer' && question.step === job.id && !isCalledFor(question.role));
  // An offer holds nothing, so it may be taken up after the landing.
  const offers = state.questions.filter((question) => question.kind === 'offer');
  for (const offer of offers)
    if (offer.step === job.id) offer.landed = { branch: job.branch, base: attempt.base, commit };
  const lapsed: Question[] = offers.filter(({ landed }) => landed).slice(0, -MAX_OLD_OFFERS);
  withdraw(state, (question) => lapsed.includes(question));
}
