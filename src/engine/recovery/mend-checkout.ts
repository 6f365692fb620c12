import type { Project } from '../../base/project.ts';
import { locksOfUnfinishedMove, takeBackMove } from '../../lanes/checkout/take-back.ts';
import { clearCheckoutLocks, clearReftableLocks } from '../../lanes/refs/stale-locks.ts';

/** Takes back a move of the branch that was cut short, and clears the locks that a killed git left. Needs the turn to land. */
export async function mendCheckout(project: Project): Promise<void> {
  // Any git that writes a ref can leave these, not only that of a move.
  await clearReftableLocks(project);
  const locks = await locksOfUnfinishedMove(project);
  if (!locks) return;
  await clearCheckoutLocks(project, locks);
  await takeBackMove(project);
}
