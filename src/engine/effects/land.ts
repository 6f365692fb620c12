import { withDiskAdvice } from '../../base/error-log.ts';
import { editFile } from '../../base/files/files.ts';
import { stepsPath } from '../../base/project.ts';
import { plural, shortHash } from '../../base/text.ts';
import { moveBranch } from '../../lanes/checkout/move-branch.ts';
import { findRewrite } from '../../lanes/git/history.ts';
import { branchTip, isAncestor, resolveCommit } from '../../lanes/git/repository.ts';
import { digestWithNotes } from '../../memory/cards/identity.ts';
import { isPutAside } from '../../memory/plan.ts';
import { parsePlan } from '../../memory/steps.ts';
import { tickCard } from '../../memory/steps-edit.ts';
import { cardOf } from '../../policy/context.ts';
import type { JobEvent, Landing } from '../../policy/events.ts';
import type { Job } from '../../policy/jobs/kind.ts';
import { profileOf } from '../../policy/stages/profile.ts';
import { readFiles } from '../../project/files.ts';
import { record } from '../../project/journal.ts';
import { writeStepRecord } from '../../project/step-record.ts';
import { adviseAgain } from '../advise.ts';
import { keepStaged } from '../kept/kept.ts';
import { mendCheckout } from '../recovery/recover.ts';
import { hasBranchMoved } from './candidate.ts';
import { currentAttempt, type Done, type EffectContext, notice } from './context.ts';

/** Finishes a recorded landing from wherever it stands, or abandons it with the checkout as it was. */
export async function land(task: EffectContext): Done {
  const { project, step } = task;
  const located = currentAttempt(task);
  const { job } = located;
  if (job.kind !== 'step' || !job.landing) return undefined;
  const { landing, branch } = job;
  const { base } = located.attempt;
  await mendCheckout(project);

  const tip = await branchTip(project, branch);
  if (tip !== base) {
    // The user may have amended or rebased the commit since it landed, or an earlier landing of the same step.
    const landed = (await isAncestor(project, landing.commit, tip))
      ? landing.commit
      : await findRewrite(project, step, landing.commit, `${base}..${tip}`);
    return landed ? finish(task, job, landing, landed) : abandoned();
  }
  // Nothing but a lane reaches the commit, so git may have lost it meanwhile.
  if (landing.at < task.engineStartedAt && !(await resolveCommit(project, landing.commit))) return abandoned();
  const { plan, config } = readFiles(project);
  const card = cardOf(plan, step);
  if (card && (digestWithNotes(card) !== landing.card || isPutAside(card.status))) return abandoned();
  const keepStaged = stagedKeeper(task, base);
  const obstacle = await moveBranch(project, { ...landing, branch, base, aside: config.branch === branch, keepStaged });
  if (!obstacle) return finish(task, job, landing, landing.commit);
  return (await hasBranchMoved(project, located)) ? land(task) : abandoned(withDiskAdvice(obstacle));
}

export const stagedKeeper =
  ({ project, step }: Pick<EffectContext, 'project' | 'step'>, base: string) =>
  async (entries: string[]): Promise<void> => {
    const commit = await keepStaged(project, { step, attempt: { base } }, entries);
    notice(
      { project, step },
      `Your staged version of the memory files is kept as ${shortHash(commit)}; \`pitwall kept\` lists it.`,
    );
  };

const abandoned = (obstacle?: string): JobEvent => ({ type: 'landing-abandoned', obstacle });

async function finish(task: EffectContext, job: Job, landing: Landing, commit: string): Done {
  const { project, step } = task;
  const file = stepsPath(project);
  editFile(file, (text) => {
    const card = cardOf(parsePlan(text, file), step);
    return card && digestWithNotes(card) === landing.card ? tickCard(text, step) : text;
  });
  const { plan, config } = readFiles(project);
  const card = cardOf(plan, step);
  const profile = card ? profileOf(config, card, job).name : config.profile;
  const { files, added, removed } = job.attempts[0].candidate;
  writeStepRecord(project, { job, commit, profile, landedAt: Date.now() });
  const text = `Landed on ${job.branch} as ${shortHash(commit)}: ${plural(files, 'file')}, +${added} −${removed}.`;
  record(project, { type: 'landed', step, commit, profile, text });
  if (card?.status === 'open') notice(task, `${step} was edited as it landed, so it stays open for what is new.`);
  await adviseAgain(task, commit);
  return { type: 'landed', commit, gated: commit === landing.commit };
}
