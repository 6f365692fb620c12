import type { Failure, FailureClass } from '../../base/contract.ts';
import { union, without } from '../../base/data.ts';
import { formatClock, listOf, oneLine, plural, The } from '../../base/text.ts';
import { describeSlot, resolveTeam } from '../../config/models.ts';
import { type JobContext, titleOf } from '../context.ts';
import { ask, withdraw } from '../questions/ask.ts';
import { modelFailureQuestion } from '../questions/run/model-failure.ts';
import { noResultQuestion } from '../questions/run/no-result.ts';
import { retireIfRacing } from '../races/race.ts';
import type { Run } from '../state/attempt.ts';
import { setbacksOf } from '../state/setbacks.ts';
import { rolesSharing } from './backups.ts';
import { isOwnOutage, mayFallBack, type Outage, sharedOutage, slotSetting, usableBackup } from './slots.ts';

const QUICK_RETRY_MS = 1000;
const FIRST_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 30 * 60_000;
// Clocks differ, and a try that comes a moment early would fail.
const RESET_MARGIN_MS = 2000;

/** A limit whose reset the provider has named gets more, since a long step can outlast several. */
const MAX_PAID_FAILURES = { usually: 5, withReset: 10 };

const PASSING: FailureClass[] = ['rate-limit', 'overload', 'network', 'stall', 'context-overflow', 'crash'];

export const FAILURE_NAMES: Record<FailureClass, string> = {
  login: 'not logged in',
  billing: 'billing problem',
  'usage-limit': 'usage limit reached',
  'rate-limit': 'rate limited',
  overload: 'provider overloaded',
  network: 'no connection',
  'unknown-model': 'unknown model',
  'context-overflow': 'context overflow',
  stall: 'no answer',
  'not-installed': 'not installed',
  crash: 'it failed',
};

/** Changes a draft: one quick retry, then a backup that the user has allowed, then a question. No attempt is counted. */
export function onModelFailure(context: JobContext, run: Run, failure: Failure, isPaid: boolean): void {
  const { job, state, config, now } = context;
  const { failover } = setbacksOf(context);
  const resetAt = failure.resetAt !== undefined && failure.resetAt > now ? failure.resetAt : undefined;
  if (isPaid) failover.paid += 1;
  if (isPaid && failover.paid >= MAX_PAID_FAILURES[resetAt ? 'withReset' : 'usually']) {
    askAboutPaidFailures(context, run, failure);
    return;
  }
  const passing = PASSING.includes(failure.class) && (resetAt ?? now) < now + 10 * QUICK_RETRY_MS;
  if (passing && !failover.retried && failover.faults === 0) {
    failover.retried = true;
    failover.notBefore = Math.max(now + QUICK_RETRY_MS, resetAt ?? 0);
    return;
  }
  failover.retried = false;
  if (!run.backup && mayFallBack(state, job, run.role) && usableBackup(config, run.role, run.slot, failure)) {
    failover.onBackup = union(failover.onBackup, [run.role]);
    return;
  }
  failover.onBackup = without(failover.onBackup, run.role);
  if (sharedOutage(context, run.role)) return;
  // A failed backup's reset time says nothing about the primary, which is what is tried next.
  const triesSameSlot = !run.backup || state.onBackup.includes(run.role);
  const retryAt = retryAfter(failover.faults, triesSameSlot ? resetAt : undefined, now);
  failover.faults += 1;
  const { slot, backup } = run;
  const setting = slotSetting(context, run.role, backup);
  const outage = { ...failure, message: oneLine(failure.message, 600), resetAt, slot, backup, setting, retryAt };
  const text = describe(context, run, outage);
  // An edit can send the step back to an earlier role while a later one's question is open.
  withdraw(state, (question) => isOwnOutage(context, question) && question.role !== run.role);
  const formerId = failover.outage?.role === run.role ? failover.outage.question : undefined;
  const question = ask(context, modelFailureQuestion, { role: run.role, text, outage }, formerId);
  failover.outage = { question, role: run.role };
}

/** At the reset if there is one to come, and otherwise after a wait that doubles. */
export const retryAfter = (earlierTries: number, resetAt: number | undefined, now: number): number =>
  resetAt && resetAt > now
    ? resetAt + RESET_MARGIN_MS
    : now + Math.min(FIRST_WAIT_MS * 2 ** earlierTries, LONGEST_WAIT_MS);

function askAboutPaidFailures(context: JobContext, { role }: Run, { message }: Failure): void {
  withdraw(context.state, (question) => isOwnOutage(context, question));
  if (retireIfRacing(context, 'its model kept failing')) return;
  const text = `${The(titleOf(context, role))} keeps failing after its model has been paid, so it is not tried again by itself: ${oneLine(message, 600)}`;
  ask(context, noResultQuestion, { role, text });
}

function describe(context: JobContext, run: Run, outage: Outage['outage']): string {
  const { config, job, attempt } = context;
  const hasBackup = usableBackup(config, run.role, run.slot, outage) !== undefined;
  const what = `${describeSlot(run.slot)}${run.backup ? ' (the backup)' : ''}: ${FAILURE_NAMES[outage.class]}.`;
  const when = formatClock(outage.retryAt, context.now);
  const wait = outage.resetAt ? `Waiting for the reset. The next try is due at ${when}.` : `Trying again at ${when}.`;
  const sharing = rolesSharing(context, run.role, run.slot, outage).map((role) => titleOf(config, role));
  const isOnTeam = attempt.racer && resolveTeam(config, run.role).length > 0;
  const setter = isOnTeam
    ? `\`models.${run.role}.team\` in the settings`
    : `\`pitwall model ${run.role} HARNESS MODEL\``;
  return [
    !hasBackup && outage.resetAt ? `${wait} ${what}` : `${what} ${wait}`,
    outage.message && `It said: ${outage.message}`,
    !hasBackup && !outage.resetAt && `\`pitwall doctor\` checks it, and ${setter} sets another.`,
    attempt.racer &&
      `It is the model of racer ${attempt.racer.number}. The race is decided without it if another is green.`,
    hasBackup &&
      sharing.length > 0 &&
      `This account also serves ${listOf(sharing)}; your answer covers them for this step.`,
    attempt.candidate.files > 0 && `The work on ${job.id} so far is kept (${plural(attempt.candidate.files, 'file')}).`,
  ]
    .filter(Boolean)
    .join('\n');
}
