import type { Effect } from '../../policy/actions.ts';
import { questionAboutService } from '../../policy/services.ts';
import { runGates } from '../../gates/round.ts';
import { currentWork, type Done, siteOf, type Task } from '../task.ts';
import { catchUp, hasBranchMoved } from './candidate.ts';

export async function gates(task: Task, { commands, beforeLanding }: Effect & { type: 'gates' }): Done {
  const work = currentWork(task);
  const { base, candidate } = work.job;
  // Slow suites are run once, so only on a candidate that can land.
  if (beforeLanding && (await hasBranchMoved(task.project, work.job))) return catchUp(task);
  const results = await runGates(
    siteOf(task, work),
    { base, tree: candidate.tree, changed: candidate.files > 0 },
    commands,
  );
  return questionAboutService(work.job, results[0]) ?? { type: 'gated', tree: candidate.tree, results };
}

export async function tryWider(task: Task, { commands }: Effect & { type: 'try-wider' }): Done {
  const work = currentWork(task);
  const { base, wider } = work.job;
  if (!wider) return undefined;
  const results = await runGates(siteOf(task, work), { base, tree: wider.candidate.tree, changed: false }, commands);
  return { type: 'wider-gated', results };
}
