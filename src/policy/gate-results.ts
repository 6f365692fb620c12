// What the gates' results do to a draft of the job.
import { oneLine } from '../base/text.ts';
import type { GateResult } from '../memory/job.ts';
import { addFact, countAttempt, lastApproach, sendBack } from './attempts.ts';
import { addSpent } from './budget.ts';
import type { EventOf } from './events.ts';
import { roleOf, union, type Work } from './files.ts';
import { excerptOf, isGreen, resultsOf } from './gates.ts';
import { rejectEvidence } from './passing.ts';
import { profileOf, repairerOf } from './profile.ts';
import { ask } from './questions.ts';
import { standingHandoffs } from './standing.ts';

export function onPrepared(work: Work, { base, tree, results }: EventOf<'prepared'>): void {
  const { job, state, now } = work;
  const failed = results.find((result) => !isGreen(result));
  spendOn(work, results);
  job.base = base;
  job.candidate.tree = tree;
  if (!failed) {
    job.baseline = 'green';
    job.gates = { tree, results };
    return;
  }
  const what = failed.service ? `The service ${failed.service} does not get ready` : `\`${failed.command}\` fails`;
  const text = `${what} on ${job.branch} before any work, in a fresh worktree. Nothing has been spent.\n${excerptOf(failed, 1200)}`;
  ask(state, job.id, now, { kind: 'baseline', text });
}

export function onGated(work: Work, { tree, results }: EventOf<'gated'>): void {
  const { job } = work;
  spendOn(work, results);
  if (tree !== job.candidate.tree) return;
  job.gates = { tree, results: [...resultsOf(job).filter(isGreen), ...results] };
  if (results.every(isGreen)) job.newTests = [];
}

export function onWiderGated(work: Work, { results }: EventOf<'wider-gated'>): void {
  spendOn(work, results);
  if (work.job.wider) work.job.wider.gates = results;
}

export function onGateFailed(work: Work, { result }: EventOf<'gate-failed'>): void {
  const { job, card, config } = work;
  const repairer = repairerOf(profileOf(config, card, job));
  const counted = !standingHandoffs(job, card).some(({ role }) => role === repairer);
  const how = result.status === 'timeout' ? 'timed out' : 'was red';
  const why = result.service
    ? `the service ${result.service} did not get ready`
    : `\`${oneLine(result.command, 200)}\` ${how}`;
  const fact = { ...lastApproach(work), observed: excerptOf(result, 3500), why };
  job.protectedTests = union(job.protectedTests, job.newTests);
  job.newTests = [];
  sendBack(work);
  // A tester's verdict and the red gate that shows its fault are one attempt.
  if (counted) addFact(work, fact);
  else countAttempt(work, fact, `${why} ${result.excerpt}`);
}

export function failRepairably(work: Work, observed: string, why: string): void {
  const fact = { ...lastApproach(work), observed, why };
  sendBack(work);
  countAttempt(work, fact, `${why} ${observed}`);
}

/** The gates did without what was set aside, so evidence that points there proves nothing. */
export function onScopeSettled(work: Work): void {
  const { job, config } = work;
  job.wider = undefined;
  const handoff = job.handoffs.find(({ evidence }) => evidence.some(({ found }) => found === 'aside'));
  if (!handoff) return;
  const faults = handoff.evidence
    .filter(({ found }) => found === 'aside')
    .map(({ id, ref }) => ({ id, why: `${ref} was set aside` }));
  sendBack(work, handoff.role);
  rejectEvidence(work, roleOf(config, handoff.role), handoff.summary, faults);
}

export function spendOn({ job, state }: Work, results: GateResult[]): void {
  const spent = { time: Math.round(results.reduce((sum, { ms }) => sum + ms, 0)) };
  job.spent = addSpent(job.spent, spent);
  state.spent = addSpent(state.spent, spent);
}
