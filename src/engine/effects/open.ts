import { union } from '../../base/data.ts';
import { editFile } from '../../base/files/files.ts';
import { type Project, stepsPath } from '../../base/project.ts';
import { listOf, oneLine, shortHash } from '../../base/text.ts';
import { uncommittedPaths } from '../../lanes/checkout/checkout.ts';
import { waitForIndex } from '../../lanes/checkout/move-branch.ts';
import { branchTip, isAncestor, landingBranch, resolveCommit, resolveTree } from '../../lanes/git/repository.ts';
import type { Card } from '../../memory/plan.ts';
import { parsePlan } from '../../memory/steps.ts';
import { lacksIds, openCard } from '../../memory/steps-edit.ts';
import { cardOf, errandOf, jobOf } from '../../policy/context.ts';
import { carriedFor } from '../../policy/jobs/carried.ts';
import { subjectOf } from '../../policy/jobs/find-context.ts';
import type { StepJob } from '../../policy/jobs/kind.ts';
import { asked } from '../../policy/questions/ask.ts';
import { builtElsewhereQuestion } from '../../policy/questions/step/built-elsewhere.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import type { State } from '../../policy/state/state.ts';
import { readFiles } from '../../project/files.ts';
import { record } from '../../project/journal.ts';
import { landedCommits } from '../../project/landed-commits.ts';
import { readStepRecord } from '../../project/step-record.ts';
import { adviseAgain } from '../advise.ts';
import { areTicksStashed, landedElsewhere } from '../commits/built-before.ts';
import { contentsOf } from '../commits/release-contents.ts';
import { retireShelved } from '../kept/kept.ts';
import { keepForgottenRuns } from '../recovery/forgotten-runs.ts';
import { type Done, type EffectContext, notice } from './context.ts';

export async function open(task: EffectContext): Done {
  const { project, step } = task;
  // A switch of branch changes the plan first and HEAD last, and holds the index meanwhile.
  await Promise.all([keepForgottenRuns(project), waitForIndex(project)]);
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
    if (errand.kind === 'release')
      return { type: 'opened', branch, base, tree, contents: await contentsOf(project, base) };
    if (stuck?.kind !== 'step') return { type: 'opened', branch, base, tree };
    const [attempt] = stuck.attempts;
    return { type: 'opened', branch, base: attempt.base, tree: attempt.candidate.tree };
  }
  const card = cardOf(files.plan, step);
  if (card?.status !== 'open') return undefined;
  if (stash && (await areTicksStashed(project, stash, card)))
    throw new Error(`${step} is done in your latest stash. Pop the stash, or drop it to have ${step} done again.`);
  const isAskedFor = carriedFor(files.state, card) || files.state.rebuildsOn.includes(branch);
  const elsewhere = isAskedFor ? undefined : await landedElsewhere(project, card, branch);
  if (elsewhere) return asked(builtElsewhereQuestion, { text: elsewhere, branch });
  if ((await landingBranch(project, files.config.branch)) !== branch) return undefined;
  await retireOthersWork(task, files.state, card);
  editFile(stepsPath(project), (text) => {
    // Written one card at a time, the IDs would outdate every proof in the landing queue.
    const cards = files.config.lanes > 1 ? parsePlan(text, stepsPath(project)).cards : [];
    const later = cards.filter((each) => each.status === 'open' && each.unread.length === 0 && lacksIds(each));
    return openCard(
      text,
      ...union(
        [step],
        later.map(({ id }) => id),
      ),
    );
  });
  record(project, { type: 'opened', step, text: `${oneLine(card.title)}: opened on ${branch} at ${shortHash(base)}.` });
  if (unseen.length > 0) notice(task, `You have uncommitted changes, which workers will not see: ${listOf(unseen)}.`);
  await adviseAgain(task, base, unseen);
  return { type: 'opened', branch, base, tree, redoes: await earlierLanding(project, files.state, card, base) };
}

/** The branch's history is searched only for a step that is known to have a past. */
async function earlierLanding(project: Project, state: State, card: Card, base: string): Promise<StepJob['redoes']> {
  const last = readStepRecord(project, card.id, card)?.commit;
  if (!last && !carriedFor(state, card)?.findings.length) return undefined;
  const [commit] = await landedCommits(project, card, [base]);
  if (commit) return { commit, isTakenBack: false };
  return last && (await isAncestor(project, last, base)) ? { commit: last, isTakenBack: true } : undefined;
}

async function retireOthersWork(task: EffectContext, state: State, card: Card): Promise<void> {
  const others = state.reopened.filter((each) => each.step === card.id && each !== carriedFor(state, card));
  for (const { restore } of others) {
    const name = restore && (await retireShelved(task.project, card.id, restore));
    if (name)
      notice(task, `The kept work on ${card.id} was for another text. \`pitwall restore ${name}\` brings it back.`);
  }
}

async function startingPoint(project: Project) {
  const branch = await landingBranch(project, readFiles(project).config.branch);
  const base = await branchTip(project, branch);
  return { branch, base, tree: await resolveTree(project, base) };
}
