// Which model plays a role. A backup is used only on the Human's recorded yes.
import type { Failure, FailureClass } from '../base/contract.ts';
import { digestOf } from '../base/digest.ts';
import { refusalOf, slotsOf } from '../config/models.ts';
import { accountOf, type Slot, sameSlot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import type { Job } from '../memory/job.ts';
import type { Question } from '../memory/question.ts';
import type { Files, Work } from './files.ts';

// These fail every model on the account, so a backup on it would fail too.
const WHOLE_ACCOUNT: FailureClass[] = ['login', 'billing', 'not-installed'];
// These tend to, so other roles wait, but another model there may have a limit of its own.
const SHARED: FailureClass[] = [...WHOLE_ACCOUNT, 'usage-limit', 'rate-limit', 'overload', 'network'];

export function liveSlot(
  { state, config }: Files,
  role: string,
  job?: Job,
): { slot: Slot; backup: boolean } | undefined {
  const { primary, backup } = slotsOf(config, role);
  const fellBack = job?.onBackup.includes(role) && mayFallBack(state, job, role);
  if (backup && (fellBack || state.onBackup.includes(role))) return { slot: backup, backup: true };
  return primary && { slot: primary, backup: false };
}

export const mayFallBack = (state: Files['state'], job: Job, role: string): boolean =>
  job.backupAllowed.includes(role) || state.backupAlways.includes(role);

/** The role's backup, if it could work where `failed` did not. */
export function usableBackup(config: Config, role: string, failed: Slot, failure: Failure): Slot | undefined {
  const { backup } = slotsOf(config, role);
  if (!backup || sameSlot(backup, failed) || refusalOf(config, backup)) return undefined;
  const sameAccount = accountOf(backup) === accountOf(failed);
  const failsToo =
    WHOLE_ACCOUNT.includes(failure.class) || (SHARED.includes(failure.class) && backup.model === failed.model);
  return sameAccount && failsToo ? undefined : backup;
}

export const affects = (failed: Slot, failure: Failure, other: Slot | undefined): boolean =>
  other !== undefined && SHARED.includes(failure.class) && accountOf(other) === accountOf(failed);

/** Another step's question about the account that this role would run on. It waits on that one too. */
export function sharedOutage(work: Work, role: string): Question | undefined {
  const { state, job } = work;
  if (mayFallBack(state, job, role) || state.questions.some(({ step, outage }) => step === job.id && outage))
    return undefined;
  const slot = liveSlot(work, role, job)?.slot;
  return state.questions.find(
    (each) => each.outage && affects(each.outage.slot, each.outage, slot) && retryTime(work, each) !== 0,
  );
}

/** Changes when the Human changes what the role would run on. */
export const slotSetting = ({ state, config }: Files, role: string, failedBackup: boolean): string => {
  const { primary, backup } = slotsOf(config, role);
  return digestOf([primary, (failedBackup || state.onBackup.includes(role)) && backup]);
};

/** When a failed model is tried again. */
export const retryTime = (files: Files, { outage, role = '' }: Question): number | undefined =>
  outage && (outage.setting === slotSetting(files, role, outage.backup) ? outage.retryAt : 0);
