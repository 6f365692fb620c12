// The ways in which a job ends without landing.

import { editFile } from '../../base/files.ts';
import { plural } from '../../base/text.ts';
import { leavesWork } from '../../config/traits.ts';
import { treeOf } from '../../lanes/repository.ts';
import { changesBetween, graft } from '../../lanes/trees.ts';
import { stepsPath } from '../../memory/paths.ts';
import { setCardStatus } from '../../memory/steps-edit.ts';
import { roleOf } from '../../policy/files.ts';
import { readFiles } from '../files.ts';
import { keepShelved, keepSnapshot } from '../kept.ts';
import { recordEnd } from '../run-journal.ts';
import { reviewShared } from '../shared-changes.ts';
import { currentJob, currentWork, type Done, laneOfRun, notice, type Task } from '../task.ts';
import { snapshotOf, supervise } from './watch.ts';

export async function shelve(task: Task): Done {
  const { project } = task;
  const job = currentJob(task);
  let { tree } = job.candidate;
  for (const run of job.runs) {
    const role = roleOf(readFiles(project).config, run.role);
    recordEnd(task, run, role, (await supervise(task, run, () => true)).report);
    const lane = laneOfRun(project, job, run);
    await reviewShared(task, job, run, lane);
    const snapshot =
      job.kind === 'step' && leavesWork(role) && !run.sitting ? await snapshotOf(project, job, run, lane) : undefined;
    const start = run.on ?? job.candidate.tree;
    if (!snapshot || snapshot === start) continue;
    await keepSnapshot(project, job, { run: run.id, tree: snapshot, setAside: [] });
    tree = start === tree ? snapshot : await graft(project, tree, await changesBetween(project, start, snapshot));
  }
  if (job.restore || job.kind !== 'step' || tree === (await treeOf(project, job.base)))
    return { type: 'shelved', kept: job.restore };
  const kept = await keepShelved(project, job, tree);
  notice(task, `The work on ${job.id} is kept; \`pitwall kept\` lists it.`);
  return { type: 'shelved', kept };
}

export async function closeAudit(task: Task): Done {
  const { job } = currentWork(task);
  if (job.findings.length > 0) {
    editFile(stepsPath(task.project), (text) => setCardStatus(text, job.id, 'open'));
    notice(task, `${job.id} is open again, with ${plural(job.findings.length, 'finding')} from the audit.`);
  }
  return { type: 'audit-closed' };
}
