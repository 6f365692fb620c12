import { digestOf } from '../../base/digest.ts';
import { MEMORY_FOLDER } from '../../base/project.ts';
import { clip, listOf } from '../../base/text.ts';
import type { Refused } from '../../lanes/commit.ts';
import { STEP_TRAILER } from '../../lanes/history.ts';
import { indexEntries } from '../../lanes/index-entries.ts';
import { commitOf } from '../../lanes/repository.ts';
import { takeSnapshot } from '../../lanes/snapshot.ts';
import { changesBetween, graft } from '../../lanes/trees.ts';
import type { Job } from '../../memory/job.ts';
import { tickCard } from '../../memory/steps-edit.ts';
import { closingFaults } from '../../policy/closing.ts';
import type { JobEvent } from '../../policy/events.ts';
import type { Work } from '../../policy/files.ts';
import { speaksOf } from '../../policy/set-aside.ts';
import { measure } from '../../verify/measure.ts';
import { memoryMatcher } from '../../verify/scope.ts';
import { CANNOT_START, type Workspace } from '../../workspace/workspace.ts';
import { type Messages, subjectOfCard, withTrailer } from '../commit-message.ts';
import { tryHooks } from '../hooks.ts';
import { keepCandidate } from '../kept.ts';
import { commitWithMemory, memoryToCommit } from '../memory-commit.ts';
import { currentWork, type Done, notice, type Task } from '../task.ts';
import { workspaceOf } from '../workspaces.ts';
import { catchUp, hasBranchMoved } from './candidate.ts';

/** Makes the step's commit in its lane, and records the landing. The branch does not move yet. */
export async function commit(task: Task): Done {
  const { project, step } = task;
  const work = currentWork(task);
  const { job, config } = work;
  const [hasMoved, memory, messages] = await Promise.all([
    hasBranchMoved(project, job),
    memoryToCommit(project, config, (text) => tickCard(text, step)),
    messagesOf(task, work),
  ]);
  if (hasMoved) return catchUp(task);
  const inputsWith = (tree: string) => digestOf([job.base, tree, messages, [...memory]]);
  if (job.made?.inputs === inputsWith(job.candidate.tree) && (await commitOf(project, job.made.commit)))
    return landingOf(task, job.made.commit, memory);

  const workspace = workspaceOf(task, work);
  await workspace.checkOut(job.base, job.candidate.tree);
  const result = await commitWithMemory(workspace, messages, memory);
  const committed = 'commit' in result ? result.commit : undefined;
  if ('commit' in result && result.parent !== job.base)
    throw new Error('A git hook made further commits, which nobody has checked.');

  const left = await changesBetween(project, job.candidate.tree, committed ?? (await takeSnapshot(workspace.lane)));
  const isMemory = memoryMatcher(project);
  const rewritten = left.filter(({ path, status }) => !isMemory(path) && (committed || status !== 'added'));
  if (rewritten.length === 0)
    return 'commit' in result
      ? landingOf(task, result.commit, memory)
      : whoMends(workspace, job, [...memory.keys()], result);
  const paths = rewritten.map(({ path }) => path);
  const tree = await graft(project, job.candidate.tree, rewritten);
  await keepCandidate(project, job, tree);
  notice(task, `A commit hook rewrote ${listOf(paths)}, so the gates run again.`);
  // The Human's own hook weakens no check.
  const candidate = { ...(await measure(project, work, tree)), checks: job.candidate.checks };
  // The lane's pin is a ref too, and the hook may have written a secret.
  if (candidate.flaws.length > 0) await workspace.lane.pin(job.base);
  return {
    type: 'reformatted',
    candidate,
    paths,
    made: committed ? { commit: committed, inputs: inputsWith(tree) } : undefined,
  };
}

/** The Human's own message may go without the trailer, since that may be what a hook refuses. */
async function messagesOf({ project, step }: Task, { job, card }: Work): Promise<Messages> {
  const { byHuman, refusals, text: written } = job.message;
  const landing = new Set((await changesBetween(project, job.base, job.candidate.tree)).map(({ path }) => path));
  const aside = job.setAside.flatMap(({ paths }) => paths).filter((path) => !landing.has(path));
  const claimsMore = !byHuman && refusals === 0 && speaksOf(written ?? '', aside);
  const text = (claimsMore ? undefined : written) ?? (await subjectOfCard(project, job.base, card));
  const marked = withTrailer(project, text, STEP_TRAILER, step);
  return byHuman ? [marked, text] : [marked];
}

async function landingOf(task: Task, commit: string, memory: Map<string, string>): Done {
  const index = await indexEntries(task.project, [...memory.keys()], commit);
  // Hooks take time, in which the Human may have changed what the six checks ask.
  const work = currentWork(task);
  if (closingFaults(work).length > 0) return undefined;
  return { type: 'landing-recorded', landing: { commit, card: work.card.digest, at: work.now, index } };
}

/** Whose it is to mend: the Coder's, Main's model's or the Human's. */
async function whoMends(workspace: Workspace, job: Job, memory: string[], { refusal, output }: Refused): Done {
  const said = clip(output, 3000);
  const ask = (obstacle: string): JobEvent => ({ type: 'landing-abandoned', obstacle: `${obstacle}\n${said}` });
  if (!refusal) return ask('Git could not commit it:');
  if (CANNOT_START.includes(refusal.code))
    return ask(`The ${refusal.hook} hook cannot run in the lane. If it needs installed tools, set \`setup\`.`);
  if (refusal.hook === 'commit-msg') return { type: 'message-refused', output: said };
  if (refusal.hook !== 'pre-commit') return ask(`The ${refusal.hook} hook refused it:`);
  if (memory.length > 0) {
    await workspace.checkOut(job.base, job.candidate.tree);
    const failure = await tryHooks(workspace);
    if (failure) return { type: 'content-refused', output: clip(failure.excerpt ?? said, 3000) };
    const fix = `Mend that, have the hook ignore ${MEMORY_FOLDER}/, or set \`commitMemory: false\`.`;
    return ask(`The pre-commit hook accepts the code, but not with ${listOf(memory)}. ${fix}`);
  }
  return { type: 'content-refused', output: said };
}
