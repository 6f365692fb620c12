import { type Round, runAgainstBase, runFirstPass, runRound } from '../../gates/round.ts';
import type { EffectOf } from '../../policy/decision.ts';
import { provedGates, resultsOf } from '../../policy/gates/results.ts';
import { noteGatesRun } from '../../project/gates-run.ts';
import { roundOf, workspaceOf } from '../workspaces.ts';
import { catchUp, hasBranchMoved } from './candidate.ts';
import { currentContext, type Done, type EffectContext } from './context.ts';

/** Runs the commands that a check asks for on a tree, and leaves the judging to it. */
export async function trial(task: EffectContext, wanted: EffectOf<'trial'>): Done {
  const { check, tree, commands, mode, needsTip, stacked } = wanted;
  const context = currentContext(task);
  const { attempt, config } = context;
  if (needsTip && (await hasBranchMoved(task.project, context))) return catchUp(task);
  // What is known of the candidate says nothing of another tree.
  const isCandidate = !stacked && tree === attempt.candidate.tree;
  const round: Round = {
    ...roundOf(task, context, commands, wanted),
    ...(isCandidate ? { proved: provedGates(attempt) } : { changed: true }),
  };
  const tried = { type: 'tried', check, tree } as const;
  if (mode === 'beside') return { ...tried, results: await runFirstPass(round) };
  if (mode === 'against-base') return { ...tried, ...(await runAgainstBase(round)) };
  const workers = workspaceOf(task, context);
  const results = await runRound({
    ...round,
    warmWorkspace: mode === 'warm' && workers.isWarm ? workers : undefined,
    failed: isCandidate ? resultsOf(attempt).find(({ unconfirmed }) => unconfirmed) : undefined,
  });
  noteGatesRun(task.project, config, results);
  return { ...tried, results };
}
