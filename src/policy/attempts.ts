// What a failed attempt does to a draft of the job: a fact for the next worker, a count, and at a limit a question.

import { digestOf } from '../base/digest.ts';
import { assign } from '../base/record.ts';
import { clip, oneLine, plainText, plural, The, the } from '../base/text.ts';
import type { Role } from '../config/types.ts';
import type { Fact } from '../memory/job.ts';
import { peersOf } from './beside.ts';
import { type Work, without } from './files.ts';
import { profileOf, repairerOf, stageRolesOf } from './profile.ts';
import { ask } from './questions.ts';
import { chained } from './standing.ts';

const MAX_FACTS = 4;

export function addFact({ job }: Work, { role, approach, observed, why }: Fact): void {
  const fact = {
    role,
    approach: oneLine(approach, 200),
    observed: clip(plainText(observed), 4000),
    why: oneLine(why, 300),
  };
  job.facts = [...job.facts, fact].slice(-MAX_FACTS);
}

/** `essence` is what makes two failures the same one. `times` is how often a part of it is known to have come. */
export function countAttempt(work: Work, fact: Fact, essence: string, times = 1): void {
  const { job, config, state, now } = work;
  addFact(work, fact);
  const signature = digestOf(withoutNoise(essence));
  job.attempts += 1;
  job.failures.push(signature);
  const same = Math.max(times, job.failures.filter((each) => each === signature).length);
  const limit =
    (same >= config.limits.sameFailure && `failed the same way ${plural(same, 'time')}`) ||
    (job.attempts >= config.limits.attempts && `has used ${plural(job.attempts, 'attempt')}`);
  if (!limit) return;
  const text = `${job.id} ${limit}. Last time, ${fact.why}.\n${clip(fact.observed, 800)}`.trim();
  ask(state, job.id, now, { kind: 'limit', text, stuck: job.kind === 'step' || undefined });
}

/** The Human has given the step a new start. */
export function forgetFailures(job: Work['job']): void {
  assign(job, { attempts: 0, failures: [] });
  // The next time that a finding comes is the first again.
  for (const finding of job.findings) finding.repeats = -1;
}

/** A result that did not come, or cannot be used, gets one fresh worker. */
export function onMissingResult(work: Work, role: Role, cause: string): void {
  const { job, state, now } = work;
  const why = `${the(role.title)} ended without a valid result`;
  // Each of those who run side by side has its own second try.
  const isFirst = job.missingResults < peersOf(work, role.name).length && !job.facts.some((fact) => fact.why === why);
  addFact(work, { role: role.name, approach: '', observed: oneLine(cause, 1500), why });
  if (++job.missingResults < 2 || isFirst) return;
  const text = `${The(role.title)} has twice ended without a valid result: ${oneLine(cause, 1500)}\nIts work is kept.`;
  ask(state, job.id, now, { kind: 'no-result', role: role.name, text });
}

/** Takes back the passes of a role, by default the one that repairs, and of the stages after its group. */
export function sendBack(work: Work, named?: string): void {
  const { job, card, config } = work;
  const role = named ?? repairerOf(profileOf(config, card, job)) ?? '';
  const roles = stageRolesOf(work);
  const fromThereOn = roles.slice(Math.max(0, roles.indexOf(role)));
  const undone = [role, ...without(fromThereOn, ...peersOf(work, role))];
  job.handoffs = chained(job.handoffs.filter((handoff) => !undone.includes(handoff.role)));
  job.unfinished = undefined;
  job.wider = undefined;
}

/** What the repairing role said that it had done. */
export function lastApproach({ job, card, config }: Work): Pick<Fact, 'role' | 'approach'> {
  const role = repairerOf(profileOf(config, card, job)) ?? '';
  return { role, approach: job.handoffs.findLast((handoff) => handoff.role === role)?.summary ?? '' };
}

export const isStuck = ({ failures }: Work['job']): boolean => new Set(failures).size < failures.length;

/** Timings, addresses, services' ports and temporary names differ between two runs of one failure. */
export const withoutNoise = (text: string): string =>
  text
    .toLowerCase()
    .replace(
      /\d+(\.\d+)? ?(ms|s|sec|seconds)\b|duration\S*:? [\d.]+|\d+:\d\d:\d\d\S*|\b(0x)?[0-9a-f]{7,}\b|\/(tmp|var)\/\S+|\b[23]\d{4}\b/g,
      '#',
    )
    .replace(/\s+/g, ' ');
