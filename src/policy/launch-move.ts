import { The } from '../base/text.ts';
import { refusalOf } from '../config/models.ts';
import { describeSlot, type Slot } from '../config/slot.ts';
import type { Run } from '../memory/job.ts';
import { asking, type Move } from './actions.ts';
import { budgetReached } from './budget.ts';
import { titleOf, type Work } from './files.ts';
import { liveSlot, sharedOutage } from './slots.ts';

/** A member of a council has its own slot, and no backup. */
type Wanted = Pick<Run, 'role' | 'proves' | 'seat' | 'sitting'> & { slot?: Slot };

/** Every worker starts here, so here the budgets, the allowed models and the backup rules hold for all. */
export function launchMove(work: Work, { slot, ...wanted }: Wanted, reason: string): Move {
  const { role } = wanted;
  const { job, config, now } = work;
  const title = titleOf(config, role);
  const live = slot ? { slot, backup: false } : liveSlot(work, role, job);
  if (!live)
    return asking({
      kind: 'error',
      role,
      text: `${The(title)} has no model. Set one with \`pitwall model ${role} HARNESS MODEL\`.`,
    });
  const refusal = refusalOf(config, live.slot);
  if (refusal)
    return asking({ kind: 'error', role, text: `${The(title)} may not run on ${describeSlot(live.slot)}: ${refusal}` });
  const overspent = budgetReached(work);
  if (overspent) return asking({ kind: 'budget', text: `${overspent} The work so far is kept.` });
  if (job.notBefore !== undefined && job.notBefore > now) {
    return {
      type: 'wait',
      until: job.notBefore,
      reason: `${The(title)}'s model failed, and is tried once more in a moment.`,
    };
  }
  const shared = slot ? undefined : sharedOutage(work, role);
  if (shared) {
    return {
      type: 'wait',
      reason: `${The(title)} of ${job.id} is on the account that failed, so it waits on ${shared.id} too.`,
    };
  }
  const onBackup = live.backup ? ` It runs on its backup, ${describeSlot(live.slot)}, as you allowed.` : '';
  return { type: 'launch', ...wanted, ...live, reason: reason + onBackup };
}
