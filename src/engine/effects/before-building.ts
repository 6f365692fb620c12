// The effects of the stages before the one that builds.

import { tryNewTests } from '../../gates/red.ts';
import { treeOf } from '../../lanes/repository.ts';
import { gatesOf } from '../../policy/gates.ts';
import { uniqueName } from '../../workspace/logs.ts';
import { keepSnapshot } from '../kept.ts';
import { currentWork, type Done, type Task } from '../task.ts';
import { roundOf } from '../workspaces.ts';

export async function seeRed(task: Task): Done {
  const work = currentWork(task);
  if (work.job.writtenTests.length === 0) return { type: 'tests-tried', results: [] };
  return { type: 'tests-tried', ...(await tryNewTests(roundOf(task, work, gatesOf(work.card, work.config)))) };
}

export async function startOver(task: Task): Done {
  const { project, step } = task;
  const { job } = currentWork(task);
  const tree = await treeOf(project, job.base);
  const left = {
    run: `${step}.main.${uniqueName()}`,
    tree: job.candidate.tree,
    setAside: ['the work before it was planned anew'],
  };
  await keepSnapshot(project, job, left, tree);
  return { type: 'started-over', tree };
}
