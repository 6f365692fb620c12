// The effects of the stages before the one that builds.
import { treeOf } from '../../lanes/repository.ts';
import { tryNewTests } from '../../gates/red.ts';
import { uniqueName } from '../../workspace/workspace.ts';
import { keepSnapshot } from '../kept.ts';
import { currentWork, type Done, siteOf, type Task } from '../task.ts';

export async function seeRed(task: Task): Done {
  const work = currentWork(task);
  const tried = await tryNewTests(siteOf(task, work), work, await treeOf(task.project, work.job.base));
  return { type: 'tests-tried', ...tried };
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
