import { editFile } from '../../base/files/files.ts';
import { type Project, stepsPath } from '../../base/project.ts';
import { listOf, oneLine, shortHash } from '../../base/text.ts';
import { uncommittedPaths } from '../../lanes/checkout/checkout.ts';
import { branchTip, landingBranch, resolveCommit, resolveTree } from '../../lanes/git/repository.ts';
import { openCard } from '../../memory/steps-edit.ts';
import { cardOf, errandOf, jobOf } from '../../policy/context.ts';
import { subjectOf } from '../../policy/jobs/find-context.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import { readFiles } from '../../project/files.ts';
import { record } from '../../project/journal.ts';
import { adviseAgain } from '../advise.ts';
import { areTicksStashed } from '../commits/landed-commits.ts';
import { keepForgottenRuns } from '../recovery/forgotten-runs.ts';
import { type Done, type EffectContext, notice } from './context.ts';

export async function open(task: EffectContext): Done {
  const { project, step } = task;
  await keepForgottenRuns(project);
  const [{ branch, base, tree }, unseen, stash] = await Promise.all([
    startingPoint(project),
    uncommittedPaths(project),
    resolveCommit(project, 'refs/stash'),
  ]);
  const files = readFiles(project);
  const errand = isErrandId(step) ? errandOf(files.state, step) : undefined;
  const subject = subjectOf(files, step);
  if (errand && subject) {
    record(project, { type: 'opened', step, about: errand.about, text: subject.title });
    // A specialist sees the step's work as it stands.
    const stuck = jobOf(files.state, errand.about);
    if (stuck?.kind !== 'step') return { type: 'opened', branch, base, tree };
    const [attempt] = stuck.attempts;
    return { type: 'opened', branch, base: attempt.base, tree: attempt.candidate.tree };
  }
  const card = cardOf(files.plan, step);
  if (card?.status !== 'open') return undefined;
  if (stash && (await areTicksStashed(project, stash, card)))
    throw new Error(`${step} is done in your latest stash. Pop the stash, or drop it to have ${step} done again.`);
  editFile(stepsPath(project), (text) => openCard(text, step));
  record(project, { type: 'opened', step, text: `${oneLine(card.title)}: opened on ${branch} at ${shortHash(base)}.` });
  if (unseen.length > 0) notice(task, `You have uncommitted changes, which workers will not see: ${listOf(unseen)}.`);
  await adviseAgain(task, base, unseen);
  return { type: 'opened', branch, base, tree };
}

async function startingPoint(project: Project) {
  const branch = await landingBranch(project, readFiles(project).config.branch);
  const base = await branchTip(project, branch);
  return { branch, base, tree: await resolveTree(project, base) };
}
