// Effects that make a new candidate out of the one that there is.

import { relative } from 'node:path';
import { union } from '../../base/data.ts';
import { decisionsPath, type Project, stepsPath } from '../../base/project.ts';
import { listOf, shortHash } from '../../base/text.ts';
import { branchTip, resolveTree } from '../../lanes/git/repository.ts';
import { changesBetween, sameCode } from '../../lanes/git/trees.ts';
import { filesWithMarkers, replay } from '../../lanes/rebase.ts';
import { commitTree, exactCommit } from '../../lanes/refs/refs.ts';
import type { StepContext } from '../../policy/context.ts';
import { mergeOf } from '../../policy/forge/work.ts';
import { rulesDigest } from '../../policy/gates/results.ts';
import { rescope } from '../../verify/inspect.ts';
import { analyseCandidate } from '../../verify/measure.ts';
import { uniqueName } from '../../workspace/logs.ts';
import { keepCandidate, keepSnapshot } from '../kept/kept.ts';
import { currentStep, type Done, type EffectContext, type Located, laneOf, notice } from './context.ts';

export async function remeasure(task: EffectContext): Done {
  const { project, step } = task;
  const context = currentStep(task);
  const { attempt, state, card, config } = context;
  // What a merge brings is no worker's change, and is held to no scope.
  if (mergeOf(state, step))
    return { type: 'measured', candidate: { ...attempt.candidate, rules: rulesDigest(card, config) } };
  const lane = laneOf(project, context);
  await lane.reset(attempt.base, attempt.candidate.tree);
  const { candidate, setAside: paths } = await rescope(context, lane);
  if (paths.length === 0) return { type: 'measured', candidate };
  const run = `${step}.main.${uniqueName()}`;
  await keepSnapshot(project, context, { run, tree: attempt.candidate.tree, setAside: paths }, candidate.tree);
  notice(task, `Set aside, as no longer in scope: ${listOf(paths)}.`);
  return { type: 'measured', candidate, setAside: { run, role: 'main', paths } };
}

/** Moves the work onto the branch's tip. */
export async function catchUp(task: EffectContext): Done {
  const { project } = task;
  const context = currentStep(task);
  const { job, attempt } = context;
  const base = await branchTip(project, job.branch);
  if (base === attempt.base && !attempt.restore) {
    const { candidate } = attempt;
    const isAsStacked = await matchesStack(project, context, base, candidate.tree);
    return { type: 'rebased', base, candidate, conflicts: [], sameCode: true, isAsStacked };
  }

  // With its secrets, so that they are refused again and no mask lands in their place.
  const change =
    (attempt.restore && (await exactCommit(project, attempt.restore))) ??
    (attempt.candidate.files > 0 ? await commitTree(project, attempt.candidate.tree, attempt.base, job.id) : undefined);
  const { tree, conflicts: fresh } = change
    ? await replay(laneOf(project, context), base, change, 'cherry-pick')
    : { tree: await resolveTree(project, base), conflicts: [] };
  // Work may have been shelved in the middle of a conflict.
  const conflicts = union(fresh, attempt.restore ? await filesWithMarkers(project, attempt.restore) : []);
  const moved = { ...context, attempt: { ...attempt, base, conflicts: [...attempt.conflicts, ...conflicts] } };
  const measured = await analyseCandidate(project, moved, tree);
  // Restored work has not been held against the scope.
  const candidate = attempt.restore ? { ...measured, rules: undefined } : measured;
  if (change) await keepCandidate(project, moved, tree);
  const outcome = conflicts.length > 0 ? `with conflicts in ${listOf(conflicts)}` : 'cleanly';
  const work = attempt.restore ? 'The kept work' : 'The work';
  if (change) notice(task, `${work} was moved onto ${job.branch} at ${shortHash(base)}, ${outcome}.`);
  const [isSame, isAsStacked] = await Promise.all([
    landAlike(project, context, attempt.candidate.tree, tree),
    matchesStack(project, context, base, tree),
  ]);
  return { type: 'rebased', base, candidate, conflicts, sameCode: isSame, isAsStacked };
}

/** The base counts too, since what a gate's tests did is judged against it. */
async function matchesStack(project: Project, context: StepContext, base: string, tree: string): Promise<boolean> {
  const stack = context.job.queued?.stack;
  if (!stack) return false;
  const same = await Promise.all([sameCode(project, stack.base, base), landAlike(project, context, stack.tree, tree)]);
  return same.every(Boolean);
}

/** Whether the two differ only in files that the commit replaces, which are compared when it is made. */
async function landAlike(project: Project, { config }: StepContext, a: string, b: string): Promise<boolean> {
  const replaced = config.commitMemory
    ? [stepsPath, decisionsPath].map((file) => relative(project.dir, file(project)))
    : [];
  const changes = await changesBetween(project, a, b).catch(() => undefined);
  return changes?.every(({ path }) => replaced.includes(path)) ?? false;
}

export const hasBranchMoved = async (project: Project, { job, attempt }: Located): Promise<boolean> =>
  (await branchTip(project, job.branch)) !== attempt.base;
