import { isErrandId } from '../memory/errands.ts';
import type { Files } from './files.ts';
import { learnFromLanding } from './graph/learning.ts';
// What the events of a landing, and a job's other ends, do to a draft of the state.

import { clip, listOf, plainText } from '../base/text.ts';
import { MAIN } from '../config/models.ts';
import type { Job } from '../memory/job.ts';
import type { State } from '../memory/state.ts';
import { replaceCandidate } from './candidate.ts';
import type { EventOf } from './events.ts';
import { jobOf, union, type Work } from './files.ts';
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

/** Ends a job that lands nothing. Its open findings, the Human's answers and its kept work wait for the step's next job. */
export function endJob(state: State, job: Job, { restore }: { restore?: string }): void {
  forget(state, job.id);
  for (const { id, by, about } of state.errands) if (by && about === job.id) drop(state, id);
  if (isErrandId(job.id) || (job.kind === 'errand' && job.findings.length === 0)) return;
  const findings = job.findings.map(({ role, ...finding }) => finding);
  if (job.kind === 'audit' && findings.length === 0) return;
  carryOver(state, job.id, { findings, notes: job.notes, widened: job.widened, restore });
  const carried = state.reopened.find(({ step }) => step === job.id);
  // With the code in place, its tests can never be seen to fail again.
  if (carried && restore && job.seenRed) Object.assign(carried, { seenRed: true, protectedTests: job.protectedTests });
}

/** An errand with no worker goes at once. Anything else is left for the engine to stop and put aside. */
export function drop(state: State, id: string): void {
  const job = jobOf(state, id);
  if (job && (job.runs.length > 0 || !isErrandId(id))) job.dropped = true;
  else forget(state, id);
}

/** Takes a job or an errand out of the state. The commands that Main proposed in it stay on offer. */
export function forget(state: State, id: string): void {
  state.jobs = state.jobs.filter((job) => job.id !== id);
  state.errands = state.errands.filter((errand) => errand.id !== id);
  withdraw(state, ({ step, argv }) => step === id && !argv);
}

export function carryOver(state: State, step: string, carried: Partial<State['reopened'][number]>): void {
  const earlier = state.reopened.find((each) => each.step === step);
  const entry = {
    ...earlier,
    step,
    findings: [...(earlier?.findings ?? []), ...(carried.findings ?? [])],
    notes: union(earlier?.notes ?? [], carried.notes ?? []),
    widened: union(earlier?.widened ?? [], carried.widened ?? []),
    restore: carried.restore ?? earlier?.restore,
  };
  if (entry.findings.length + entry.notes.length === 0 && !entry.restore) return;
  state.reopened = [...state.reopened.filter((each) => each !== earlier), entry];
}
