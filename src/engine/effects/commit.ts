import { digestOf } from '../../base/data.ts';
import { MEMORY_FOLDER } from '../../base/project.ts';
import { clip, listOf } from '../../base/text.ts';
import { memoryDigest } from '../../gates/pass.ts';
import type { Refused } from '../../lanes/commit.ts';
import { STEP_TRAILER } from '../../lanes/git/history.ts';
import { indexEntries } from '../../lanes/git/index-entries.ts';
import { resolveCommit } from '../../lanes/git/repository.ts';
import { changesBetween, graft } from '../../lanes/git/trees.ts';
import { takeSnapshot } from '../../lanes/snapshot.ts';
import { digestWithNotes } from '../../memory/cards/identity.ts';
import { tickCard } from '../../memory/steps-edit.ts';
import { closingFaults } from '../../policy/checks/kind.ts';
import type { StepContext } from '../../policy/context.ts';
import type { JobEvent } from '../../policy/events.ts';
import { mergeOf } from '../../policy/forge/work.ts';
import { gatesToLand, resultsOf } from '../../policy/gates/results.ts';
import { speaksOf } from '../../policy/runs/set-aside.ts';
import type { Attempt } from '../../policy/state/attempt.ts';
import { analyseCandidate } from '../../verify/measure.ts';
import { memoryMatcher } from '../../verify/scope.ts';
import { CANNOT_START, type Workspace } from '../../workspace/workspace.ts';
import { type Messages, subjectOfCard, withTrailer } from '../commits/commit-message.ts';
import { forHooks, tryHooks } from '../commits/hooks.ts';
import { commitWithMemory, memoryToCommit } from '../commits/memory-commit.ts';
import { droppedFromMerge } from '../commits/merge-commit.ts';
import { keepCandidate } from '../kept/kept.ts';
import { workspaceOf } from '../workspaces.ts';
import { catchUp, hasBranchMoved } from './candidate.ts';
import { currentStep, type Done, type EffectContext, notice } from './context.ts';

/** Makes the step's commit in its lane, and records the landing. The branch does not move yet. */
export async function commit(task: EffectContext): Done {
  const { project, step } = task;
  const context = currentStep(task);
  const { job, attempt, config } = context;
  const carrying = memoryToCommit(project, config, (text) => tickCard(text, step));
  const [hasMoved, memory, messages] = await Promise.all([
    hasBranchMoved(project, context),
    carrying,
    carrying.then((files) => messagesOf(task, context, files.size > 0)),
  ]);
  if (hasMoved) return catchUp(task);
  const merge = mergeOf(context.state, step);
  const dropped = merge ? await droppedFromMerge(project, attempt, merge.change) : [];
  if (merge && dropped.length > 0) {
    const observed = `Take these from ${merge.commit}: ${listOf(dropped, 20)}.`;
    return { type: 'sent-back', observed, why: 'the merge left out changes of the other side' };
  }
  if (!isProvedWith(context, memory)) {
    notice(task, 'The plan or the decisions have changed since the proof, so the gates run again.');
    return { type: 'proof-outdated' };
  }
  const inputsWith = (tree: string) => digestOf([attempt.base, tree, messages, [...memory]]);
  if (job.made?.inputs === inputsWith(attempt.candidate.tree) && (await resolveCommit(project, job.made.commit)))
    return landingOf(task, job.made.commit, memory);

  const workspace = await forHooks(workspaceOf(task, context));
  await workspace.checkOut(attempt.base, attempt.candidate.tree);
  const result = await commitWithMemory(workspace, messages, memory, merge?.commit);
  const committed = 'commit' in result ? result.commit : undefined;
  if ('commit' in result && result.parent !== attempt.base)
    throw new Error('A git hook made further commits, which nobody has checked.');

  const left = await changesBetween(project, attempt.candidate.tree, committed ?? (await takeSnapshot(workspace.lane)));
  const isMemory = memoryMatcher(project);
  const rewritten = left.filter(({ path, status }) => !isMemory(path) && (committed || status !== 'added'));
  if (rewritten.length === 0)
    return 'commit' in result
      ? landingOf(task, result.commit, memory)
      : whoMends(workspace, attempt, [...memory.keys()], result);
  const paths = rewritten.map(({ path }) => path);
  const tree = await graft(project, attempt.candidate.tree, rewritten);
  await keepCandidate(project, context, tree);
  notice(task, `A commit hook rewrote ${listOf(paths)}, so the gates run again.`);
  // The user's own hook weakens no check.
  const candidate = { ...(await analyseCandidate(project, context, tree)), checks: attempt.candidate.checks };
  // The lane's pin is a ref too, and the hook may have written a secret.
  if (candidate.flaws.length > 0) await workspace.lane.pin(attempt.base);
  const made = committed ? { commit: committed, inputs: inputsWith(tree) } : undefined;
  return { type: 'reformatted', candidate, paths, made };
}

function isProvedWith({ attempt, card, config }: StepContext, memory: Map<string, string>): boolean {
  const [gates, digest] = [gatesToLand(card, config), memoryDigest(memory)];
  return resultsOf(attempt).every((result) => !gates.includes(result.command) || result.memory === digest);
}

/** The user's own message may go without the trailer, since that may be what a hook refuses. */
async function messagesOf(
  { project, step }: EffectContext,
  { attempt, card }: StepContext,
  hasPlan: boolean,
): Promise<Messages> {
  const { byHuman, refusals, text: written } = attempt.message;
  const landing = new Set(
    (await changesBetween(project, attempt.base, attempt.candidate.tree)).map(({ path }) => path),
  );
  const aside = attempt.setAside.flatMap(({ paths }) => paths).filter((path) => !landing.has(path));
  const claimsMore = !byHuman && refusals === 0 && written !== undefined && speaksOf(written, aside);
  const text = (claimsMore ? undefined : written) ?? (await subjectOfCard(project, attempt.base, card));
  const marked = withTrailer(project, text, STEP_TRAILER, step, hasPlan ? undefined : card.title);
  return byHuman ? [marked, text] : [marked];
}

async function landingOf(task: EffectContext, commit: string, memory: Map<string, string>): Done {
  const index = await indexEntries(task.project, [...memory.keys()], commit);
  // Hooks take time, in which the user may have changed what the checks ask.
  const context = currentStep(task);
  if (closingFaults(context).length > 0) return undefined;
  return { type: 'landing-recorded', landing: { commit, card: digestWithNotes(context.card), at: context.now, index } };
}

/** Whose it is to mend: the Coder's, Main's model's or the user's. */
async function whoMends(workspace: Workspace, attempt: Attempt, memory: string[], { refusal, output }: Refused): Done {
  const said = clip(output, 3000);
  const ask = (obstacle: string): JobEvent => ({ type: 'landing-abandoned', obstacle: `${obstacle}\n${said}` });
  if (!refusal) return ask('Git could not commit it:');
  if (CANNOT_START.includes(refusal.code))
    return ask(`The ${refusal.hook} hook cannot run in the lane. If it needs installed tools, set \`setup\`.`);
  if (refusal.hook === 'commit-msg') return { type: 'message-refused', output: said };
  if (refusal.hook !== 'pre-commit') return ask(`The ${refusal.hook} hook refused it:`);
  if (memory.length > 0) {
    await workspace.checkOut(attempt.base, attempt.candidate.tree);
    const failure = await tryHooks(workspace);
    if (failure) return sentBack(clip(failure.excerpt ?? said, 3000));
    const fix = `Fix that, have the hook ignore ${MEMORY_FOLDER}/, or set \`commitMemory: false\`.`;
    return ask(`The pre-commit hook accepts the code, but not with ${listOf(memory)}. ${fix}`);
  }
  return sentBack(said);
}

const sentBack = (observed: string): JobEvent => ({
  type: 'sent-back',
  observed,
  why: "the repository's pre-commit hook refused the change",
});
