// Effects that make a new candidate out of the one that there is.
import { shortHash } from '../../base/format.ts';
import type { Project } from '../../base/project.ts';
import { listOf } from '../../base/text.ts';
import { exactOf } from '../../lanes/exact.ts';
import { filesWithMarkers, replay } from '../../lanes/rebase.ts';
import { commitTree } from '../../lanes/refs.ts';
import { tipOf, treeOf } from '../../lanes/repository.ts';
import { sameCode } from '../../lanes/trees.ts';
import type { Job } from '../../memory/job.ts';
import { union } from '../../policy/files.ts';
import { rescope } from '../../verify/inspect.ts';
import { measure } from '../../verify/measure.ts';
import { uniqueName } from '../../workspace/logs.ts';
import { keepCandidate, keepSnapshot } from '../kept.ts';
import { currentWork, type Done, laneOf, notice, type Task } from '../task.ts';

export async function remeasure(task: Task): Done {
  const { project, step } = task;
  const work = currentWork(task);
  const { job } = work;
  const lane = laneOf(project, job);
  await lane.reset(job.base, job.candidate.tree);
  const { candidate, setAside: paths } = await rescope(work, lane);
  if (paths.length === 0) return { type: 'measured', candidate };
  const run = `${step}.main.${uniqueName()}`;
  await keepSnapshot(project, job, { run, tree: job.candidate.tree, setAside: paths }, candidate.tree);
  notice(task, `Set aside, as no longer in scope: ${listOf(paths)}.`);
  return { type: 'measured', candidate, setAside: { run, role: 'main', paths } };
}

/** Moves the work onto the branch's tip. */
export async function catchUp(task: Task): Done {
  const { project } = task;
  const work = currentWork(task);
  const { job } = work;
  const base = await tipOf(project, job.branch);
  if (base === job.base && !job.restore)
    return { type: 'rebased', base, candidate: job.candidate, conflicts: [], sameCode: true };

  // With its secrets, so that they are refused again and no mask lands in their place.
  const change =
    (job.restore && (await exactOf(project, job.restore))) ??
    (job.candidate.files > 0 ? await commitTree(project, job.candidate.tree, job.base, job.id) : undefined);
  const { tree, conflicts: fresh } = change
    ? await replay(laneOf(project, job), base, change, 'cherry-pick')
    : { tree: await treeOf(project, base), conflicts: [] };
  // Work may have been shelved in the middle of a conflict.
  const conflicts = union(fresh, job.restore ? await filesWithMarkers(project, job.restore) : []);
  const moved = { ...job, base, conflicts: [...job.conflicts, ...conflicts] };
  const measured = await measure(project, { ...work, job: moved }, tree);
  // Restored work has not been held against the scope.
  const candidate = job.restore ? { ...measured, rules: '' } : measured;
  if (change) await keepCandidate(project, moved, tree);
  const outcome = conflicts.length > 0 ? `with conflicts in ${listOf(conflicts)}` : 'cleanly';
  if (change)
    notice(
      task,
      `The ${job.restore ? 'kept ' : ''}work was moved onto ${job.branch} at ${shortHash(base)}, ${outcome}.`,
    );
  return { type: 'rebased', base, candidate, conflicts, sameCode: await sameCode(project, job.candidate.tree, tree) };
}

export const hasBranchMoved = async (project: Project, job: Job): Promise<boolean> =>
  (await tipOf(project, job.branch)) !== job.base;
