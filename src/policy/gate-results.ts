// What the gates' results do to a draft of the job.
import { assign } from '../base/record.ts';
import { listOf, oneLine } from '../base/text.ts';
import { allOf, describeAccess } from '../config/access.ts';
import type { GateResult, Job } from '../memory/job.ts';
import { addFact, countAttempt, lastApproach, sendBack } from './attempts.ts';
import { addSpent } from './budget.ts';
import { addChecksFromGates } from './checks.ts';
import type { EventOf } from './events.ts';
import { roleOf, union, type Work } from './files.ts';
import { excerptOf, isGreen, resultsOf } from './gates.ts';
import { unanswered } from './holds.ts';
import { failuresIn, forgetMended } from './known-failures.ts';
import { rejectEvidence } from './passing.ts';
import { profileOf, repairerOf } from './profile.ts';
import { ask, KINDS } from './questions.ts';
import { standingHandoffs } from './standing.ts';

export function onPrepared(work: Work, { base, tree, results, withheld = [] }: EventOf<'prepared'>): void {
  const { job, state, now } = work;
  const failed = results.filter((result) => !isGreen(result));
  spendOn(work, results);
  forgetMended(state, results);
  if (results.length > 0) state.flaky = results.flatMap(({ command, status }) => (status === 'flaky' ? command : []));
  job.base = base;
  job.candidate.tree = tree;
  if (failed.length === 0) {
    job.baseline = 'green';
    job.gates = { tree, results };
    return;
  }
  const access = unanswered(work, allOf(...failed.map(({ denied }) => denied)));
  const bounds = [
    access && `It seems to need to ${oneLine(describeAccess(access), 400)}, which was denied.`,
    withheld.length > 0 && `Withheld as secret: ${oneLine(listOf(withheld, 20), 400)}. sandbox.env grants one.`,
  ];
  const text = describeBaseline(
    job,
    failed,
    bounds.filter((line) => typeof line === 'string'),
  );
  const options = [...(access ? ['grant'] : []), ...KINDS.baseline.options];
  ask(state, job.id, now, { kind: 'baseline', text, options, access, failures: failuresIn(failed) });
}

function describeBaseline({ branch }: Job, failed: GateResult[], bounds: string[]): string {
  const [first] = failed as [GateResult];
  const commands = (results: GateResult[]) => listOf(results.map(({ command }) => `\`${oneLine(command, 200)}\``));
  const what = first.service
    ? `The service ${first.service} does not get ready`
    : `${commands(failed)} ${failed.length === 1 ? 'fails' : 'fail'}`;
  const names = failuresIn(failed).flatMap(({ tests }) => tests);
  const unnamed = failed.filter(({ failing }) => !failing);
  return [
    `${what} on ${branch} before any work, in a fresh clone. Nothing has been spent.`,
    ...bounds,
    excerptOf(first, bounds.length > 0 ? 500 : 1000),
    names.length > 0 && `If you go on, only new failures hold a step. Known: ${oneLine(listOf(names, 10), 500)}.`,
    unnamed.length > 0 && `If you go on, the step must make ${first.service ? 'it' : commands(unnamed)} pass.`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function onGated(work: Work, { tree, results }: EventOf<'gated'>): void {
  const { job } = work;
  spendOn(work, results);
  if (tree !== job.candidate.tree) return;
  const isRunAgain = ({ command }: GateResult) => results.some((result) => result.command === command);
  const earlier = resultsOf(job).filter((result) => isGreen(result) && !isRunAgain(result));
  job.gates = { tree, results: [...earlier, ...results] };
  if (results.every(isGreen)) job.newTests = [];
  addChecksFromGates(work, results);
}

export function onWiderGated(work: Work, { results }: EventOf<'wider-gated'>): void {
  spendOn(work, results);
  if (work.job.wider) assign(work.job.wider, { tried: true, gates: results });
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
