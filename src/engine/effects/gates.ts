import { type Round, runFirstPass, runRound } from '../../gates/round.ts';
import type { Effect } from '../../policy/actions.ts';
import type { Work } from '../../policy/files.ts';
import { provedGates, resultsOf } from '../../policy/gates.ts';
import { questionAboutService } from '../../policy/services.ts';
import { noteGatesRun } from '../gates-run.ts';
import { currentWork, type Done, type Task } from '../task.ts';
import { roundOf, workspaceOf } from '../workspaces.ts';
import { catchUp, hasBranchMoved } from './candidate.ts';

export async function gates(task: Task, { commands, beforeLanding, mayBeWarm }: Effect & { type: 'gates' }): Done {
  const work = currentWork(task);
  const { job, config } = work;
  // Slow suites are run once, so only on a candidate that can land.
  if (beforeLanding && (await hasBranchMoved(task.project, job))) return catchUp(task);
  const workers = workspaceOf(task, work);
  const results = await runRound({
    ...goingOn(task, work, commands),
    warmWorkspace: mayBeWarm && workers.isWarm ? workers : undefined,
    failed: resultsOf(job).find(({ unconfirmed }) => unconfirmed),
  });
  noteGatesRun(task.project, config, results);
  return questionAboutService(job, results[0]) ?? { type: 'gated', tree: job.candidate.tree, results };
}

export async function prove(task: Task, { commands }: Effect & { type: 'prove' }): Done {
  const round = goingOn(task, currentWork(task), commands);
  return { type: 'gated', tree: round.tree, results: await runFirstPass(round) };
}

export async function tryWider(task: Task, { commands }: Effect & { type: 'try-wider' }): Done {
  const work = currentWork(task);
  const { tree } = work.job.wider?.candidate ?? {};
  if (!tree) return undefined;
  return { type: 'wider-gated', results: await runRound({ ...roundOf(task, work, commands), tree, changed: true }) };
}

const goingOn = (task: Task, work: Work, commands: string[]): Round => ({
  ...roundOf(task, work, commands),
  proved: provedGates(work.job),
});
