// A race starts where a builder would have started alone.

import { the } from '../../base/text.ts';
import { type StepContext, titleOf } from '../context.ts';
import type { Decision } from '../decision.ts';
import type { EventOf } from '../events.ts';
import { primaryDigest } from '../failover/slots.ts';
import type { Carried } from '../jobs/carried.ts';
import { withdraw } from '../questions/ask.ts';
import { freeLane } from '../schedule.ts';
import { builderOf } from '../stages/profile.ts';
import { takeDoubts } from '../stages/summaries.ts';
import { racerSchema } from '../state/racer.ts';
import { goOnAlone } from './finish.ts';
import { recordOf, revived } from './race.ts';
import { contenders } from './racers.ts';

/** Nothing unless it is the builder's turn, and the user has asked for a race. */
export function decideRaceStart(context: StepContext, role: string): Decision | undefined {
  const { step, job, card, config } = context;
  // A card asks for one race, and none for work that the user has brought back.
  const racers = job.nextRace ?? (job.race || job.isRestored ? undefined : card.race);
  if (!racers || role !== builderOf(context)) return undefined;
  const asker = job.nextRace ? 'You asked' : 'Its card asks';
  const reason = `${asker} for a race, so ${racers} builders start on ${step} as ${the(titleOf(config, role))}, each in its own lane.`;
  return { type: 'start-race', racers, reason };
}

/** Changes a draft. Each racer starts from all that the step has so far. */
export function onRaceStarted(context: StepContext, { racers }: EventOf<'race-started'>): void {
  const { step, state, job, attempt, card, config, now } = context;
  if (job.attempts.length > 1 || attempt.dropped) return;
  const role = builderOf(context);
  const doubts = takeDoubts(state, card, role);
  job.nextRace = undefined;
  job.race = { at: now, role, primary: primaryDigest(config, role), racers: [] };
  withdraw(state, (question) => question.step === step && question.kind === 'model-failure');

  const racerNumbered = (number: number) =>
    racerSchema.parse({ number, facts: job.facts, breaches: job.breaches, doubts });
  attempt.racer = racerNumbered(1);
  for (let number = 2; number <= racers; number++) {
    const own = { number: attempt.number + number - 1, lane: freeLane(context, step), racer: racerNumbered(number) };
    job.attempts.push({ ...structuredClone(attempt), ...own });
  }
}

/** Changes a draft of a job that has just opened. The racers that its card was left with take the place of its attempt. */
export function resumeRace(context: StepContext, { race, racers = [] }: Carried): void {
  const { step, job, attempt: opened } = context;
  const [first, ...others] = racers.flatMap((number) => recordOf(race, number) ?? []);
  if (first || race?.winner) job.race = race;
  if (!first) return;
  job.attempts = [revived(first, opened)];
  for (const record of others)
    job.attempts.push(revived(record, { number: job.attempts.length + 1, lane: freeLane(context, step) }));
  for (const attempt of job.attempts) attempt.findings.push(...opened.findings);
  const [taken] = contenders(context);
  if (race?.winner && taken) goOnAlone(taken);
}
