import type { Failure, FailureClass } from '../base/contract.ts';
import { formatClock } from '../base/format.ts';
import { listOf, oneLine, plural, The } from '../base/text.ts';
import { slotsOf } from '../config/models.ts';
import { describeSlot, type Slot } from '../config/slot.ts';
import type { Role } from '../config/types.ts';
import type { Run } from '../memory/job.ts';
import type { Spent } from '../memory/state.ts';
import { titleOf, union, type Work, without } from './files.ts';
import { optionsOf } from './options.ts';
import { stageRolesOf } from './profile.ts';
import { ask, withdraw } from './questions.ts';
import { affects, mayFallBack, sharedOutage, slotSetting, usableBackup } from './slots.ts';

const QUICK_RETRY_MS = 1000;
const FIRST_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 30 * 60_000;
// Clocks differ, and a try that comes a moment early would fail.
const RESET_MARGIN_MS = 2000;

const MAX_PAID_TRIES = 3;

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

/** Changes a draft: one quick retry, then a backup that the Human has allowed, then a question. No attempt is counted. */
export function onModelFailure(work: Work, run: Run, failure: Failure): void {
  const { job, state, config, now } = work;
  const resetAt = failure.resetAt !== undefined && failure.resetAt > now ? failure.resetAt : undefined;
  const passing = PASSING.includes(failure.class) && (resetAt ?? now) < now + 10 * QUICK_RETRY_MS;
  if (passing && !job.retried && job.faults === 0) {
    job.retried = true;
    job.notBefore = Math.max(now + QUICK_RETRY_MS, resetAt ?? 0);
    return;
  }
  job.retried = false;
  if (!run.backup && mayFallBack(state, job, run.role) && usableBackup(config, run.role, run.slot, failure)) {
    job.onBackup = union(job.onBackup, [run.role]);
    return;
  }
  job.onBackup = without(job.onBackup, run.role);
  if (sharedOutage(work, run.role)) return;
  const wait = Math.min(FIRST_WAIT_MS * 2 ** job.faults++, LONGEST_WAIT_MS);
  // A failed backup's reset time says nothing about the primary, which is what is tried next.
  const triesSameSlot = !run.backup || state.onBackup.includes(run.role);
  const retryAt = resetAt && triesSameSlot ? resetAt + RESET_MARGIN_MS : now + wait;
  const setting = slotSetting(work, run.role, run.backup);
  const outage = {
    ...failure,
    message: oneLine(failure.message, 600),
    resetAt,
    slot: run.slot,
    backup: run.backup,
    setting,
    retryAt,
  };
  const options = optionsOf(config, { outage, role: run.role, options: [] });
  const text = describe(work, run, outage, { hasBackup: options.length > 1 });
  // An edit can send the step back to an earlier role while a later one's question is open.
  withdraw(state, ({ step, outage, role }) => step === job.id && outage !== undefined && role !== run.role);
  const formerId = job.outage?.role === run.role ? job.outage.question : undefined;
  const question = ask(state, job.id, now, { kind: 'model-failure', role: run.role, text, options, outage }, formerId);
  job.outage = { question, role: run.role };
}

/** Waiting does not mend these, and each try is paid for. */
export const isCostlyHabit = ({ job }: Work, failure: Failure, { tokens }: Spent): boolean =>
  Boolean(tokens) && job.faults >= MAX_PAID_TRIES && ['context-overflow', 'crash'].includes(failure.class);

export function askAboutCostlyFailures({ job, state, now }: Work, role: Role, { message }: Failure): void {
  withdraw(state, ({ step, outage }) => step === job.id && outage !== undefined);
  const text = `${The(role.title)} keeps failing after its model has been paid, so it is not tried again by itself: ${oneLine(message, 600)}`;
  ask(state, job.id, now, { kind: 'no-result', role: role.name, text });
}

/** The step's other roles whose primary is on the failed account. One answer covers them all. */
export const rolesSharing = (work: Work, role: string, failed: Slot, failure: Failure): string[] =>
  without(stageRolesOf(work), role).filter((other) => affects(failed, failure, slotsOf(work.config, other).primary));

function describe(
  work: Work,
  run: Run,
  outage: Failure & { retryAt: number },
  { hasBackup }: { hasBackup: boolean },
): string {
  const { config, job } = work;
  const what = `${describeSlot(run.slot)}${run.backup ? ' (the backup)' : ''}: ${FAILURE_NAMES[outage.class]}.`;
  const when = formatClock(outage.retryAt, work.now);
  const wait = outage.resetAt
    ? `Waiting for the reset: the work goes on by itself at ${when}.`
    : `Trying again at ${when}.`;
  const sharing = rolesSharing(work, run.role, run.slot, outage).map((role) => titleOf(config, role));
  return [
    !hasBackup && outage.resetAt ? `${wait} ${what}` : `${what} ${wait}`,
    outage.message && `It said: ${outage.message}`,
    !hasBackup &&
      !outage.resetAt &&
      `\`pitwall doctor\` checks it, and \`pitwall model ${run.role} HARNESS MODEL\` sets another.`,
    hasBackup &&
      sharing.length > 0 &&
      `This account also serves ${listOf(sharing)}; your answer covers them for this step.`,
    job.candidate.files > 0 && `The work on ${job.id} so far is kept (${plural(job.candidate.files, 'file')}).`,
  ]
    .filter(Boolean)
    .join('\n');
}
