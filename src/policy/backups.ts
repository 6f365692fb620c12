// The Human's yes to a backup, on a draft of the state.
import { assign } from '../base/record.ts';
import { slotsOf } from '../config/models.ts';
import { describeSlot } from '../config/slot.ts';
import type { Question } from '../memory/question.ts';
import { titleOf, union, type Work } from './files.ts';
import { rolesSharing } from './model-failure.ts';
import { usableBackup } from './slots.ts';

/** Gives the slots that the yes covers, for the record. */
export function allowBackups(work: Work, { role = '', outage }: Question, always: boolean): string {
  const { job, state, config } = work;
  if (!outage) return '';
  const sharing = rolesSharing(work, role, outage.slot, outage).filter((other) =>
    usableBackup(config, other, outage.slot, outage),
  );
  if (always) state.backupAlways = union(state.backupAlways, [role]);
  job.backupAllowed = union(job.backupAllowed, sharing, always ? [] : [role]);
  switchToBackup(work, role);
  const slots = [role, ...sharing].flatMap((each) => {
    const { backup } = slotsOf(config, each);
    return backup ? `${titleOf(config, each)} on ${describeSlot(backup)}` : [];
  });
  return `: ${slots.join(', ')}`;
}

/** Takes effect at once: a try of the primary that is under way is ended. */
export function switchToBackup({ job }: Pick<Work, 'job'>, role: string): void {
  assign(job, {
    onBackup: union(job.onBackup, [role]),
    faults: 0,
    retried: false,
    notBefore: undefined,
    outage: undefined,
  });
  for (const run of job.runs) if (run.role === role && !run.backup && !run.sitting) run.stop = 'you chose the backup';
}
