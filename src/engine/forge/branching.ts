// Leaving the default branch, for a pull request that is to have its own.

import { branchOfPlan, fetchedBase } from '../../forge/branch.ts';
import { ForgeError } from '../../forge/forge.ts';
import { switchToNewBranch } from '../../lanes/checkout/new-branch.ts';
import { DETACHED } from '../../lanes/git/repository.ts';
import { readFiles } from '../../project/files.ts';
import { inTurnToLand } from '../../project/lock.ts';
import type { ForgeTask } from './effects.ts';

export async function makeOwnBranch({ project, connection, emit }: ForgeTask): Promise<void> {
  const files = readFiles(project);
  const { pull, endedBranch } = files.state.forge;
  if (!pull) return;
  const from = await branchOfPlan(project, files);
  if (!from) throw new ForgeError(DETACHED);
  // The last pull request's commits belong in no other.
  const isSpent = pull.unmade === 'for-issue' && from === endedBranch && !files.config.branch;
  // The user has chosen a branch, or it was made just before a kill.
  if (from !== pull.base && !isSpent)
    return emit({ type: 'branched', branch: from, from: from.startsWith(pull.branch) ? pull.base : undefined });
  if (files.config.branch)
    throw new ForgeError(`The setting \`branch\` names ${from}, which Pitwall does not push to.`);
  const start = isSpent ? await fetchedBase(project, connection, pull.base) : 'HEAD';
  await inTurnToLand(project, async () => {
    emit({ type: 'branched', branch: await switchToNewBranch(project, pull.branch, start), from });
  });
}
