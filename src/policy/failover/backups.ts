// The user's yes to a backup, on a draft of the state.

import type { Failure } from '../../base/contract.ts';
import { union, without } from '../../base/data.ts';
import { describeSlot, resolveSlots, type Slot } from '../../config/models.ts';
import type { Config } from '../../config/types.ts';
import { type JobContext, titleOf } from '../context.ts';
import type { Job } from '../jobs/kind.ts';
import { stageRolesOf } from '../stages/profile.ts';
import type { Attempt } from '../state/attempt.ts';
import { setbacksOf } from '../state/setbacks.ts';
import { affects, type Outage, usableBackup } from './slots.ts';

/** Gives the slots that the yes covers, for the record. */
export function allowBackups(context: JobContext, { role, outage }: Outage, always: boolean): string {
  const { job, state, config } = context;
  const { failover } = job;
  const sharing = rolesSharing(context, role, outage.slot, outage).filter((other) =>
    usableBackup(config, other, outage.slot, outage),
  );
  if (always) state.backupAlways = union(state.backupAlways, [role]);
  failover.backupAllowed = union(failover.backupAllowed, sharing, always ? [] : [role]);
  switchToBackup(context, role);
  return [role, ...sharing].map((each) => `${titleOf(config, each)} on ${describeBackup(config, each)}`).join(', ');
}

export function describeBackup(config: Config, role: string): string | undefined {
  const { backup } = resolveSlots(config, role);
  return backup && describeSlot(backup);
}

/** Takes effect at once: a try of the primary that is under way is ended. */
export function switchToBackup(failed: { job: Job; attempt?: Attempt }, role: string): void {
  const own = setbacksOf(failed);
  const { backupAllowed, onBackup } = own.failover;
  own.failover = { backupAllowed, onBackup: union(onBackup, [role]), faults: 0, paid: 0, retried: false };
  for (const run of failed.attempt?.runs ?? [])
    if (run.role === role && !run.backup && !run.sitting) run.stop = 'backup';
}

/** The step's other roles whose primary is on the failed account. One answer covers them all. */
export const rolesSharing = (context: JobContext, role: string, failed: Slot, failure: Failure): string[] =>
  without(stageRolesOf(context), role).filter((other) =>
    affects(failed, failure, resolveSlots(context.config, other).primary),
  );
