import { digestOf } from '../../base/digest.ts';
import { MEMORY_FOLDER } from '../../base/project.ts';
import { clip, listOf } from '../../base/text.ts';
import { STEP_TRAILER } from '../../lanes/history.ts';
import { indexEntries } from '../../lanes/move-branch.ts';
import { commitOf, fromRoot } from '../../lanes/repository.ts';
import { changesBetween, graft } from '../../lanes/trees.ts';
import { tickCard } from '../../memory/steps-edit.ts';
import { closingFaults } from '../../policy/closing.ts';
import type { JobEvent } from '../../policy/events.ts';
import type { Work } from '../../policy/files.ts';
import { measure } from '../../verify/measure.ts';
import { readyLane } from '../../verify/ready-lane.ts';
import { isMemory } from '../../verify/scope.ts';
import { subjectInStyle, typeOfChange, withTrailer } from '../commit-message.ts';
import { keepCandidate } from '../kept.ts';
import { commitWithMemory, memoryToCommit } from '../memory-commit.ts';
import { currentWork, type Done, notice, siteOf, type Task } from '../task.ts';
import { catchUp, hasBranchMoved } from './candidate.ts';

/** Makes the step's commit in its lane, and records the landing. The branch does not move yet. */
export async function commit(task: Task): Done {
  const { project, step } = task;
  const work = currentWork(task);
  const { job, config } = work;
  if (await hasBranchMoved(project, job)) return catchUp(task);
  const [memory, message] = await Promise.all([
    memoryToCommit(project, config, (text) => tickCard(text, step)),
    messageOf(task, work),
  ]);
  const inputsWith = (tree: string) => digestOf([job.base, tree, message, [...memory]]);
  if (job.made?.inputs === inputsWith(job.candidate.tree)) return landingOf(task, job.made.commit, memory);

  const site = siteOf(task, work);
  await readyLane(site, job.base, job.candidate.tree);
  const result = await commitWithMemory(site, message, memory);
  const committed = 'commit' in result ? result.commit : undefined;
  if (committed && (await commitOf(project, `${committed}^`)) !== job.base)
    throw new Error('A git hook made further commits, which nobody has checked.');

  const left = await changesBetween(project, job.candidate.tree, committed ?? (await site.lane.snapshot()));
  const rewritten = left.filter(
    ({ path, status }) => !isMemory(path) && !memory.has(fromRoot(project, path)) && (committed || status !== 'added'),
  );
  if (rewritten.length === 0) return 'commit' in result ? landingOf(task, result.commit, memory) : refusalOf(result);
  const paths = rewritten.map(({ path }) => path);
  const tree = await graft(project, job.candidate.tree, rewritten);
  await keepCandidate(project, job, tree);
  notice(task, `A commit hook rewrote ${listOf(paths)}, so the gates run again.`);
  // The Human's own hook weakens no check.
  const { checks, rules } = job.candidate;
  const candidate = { ...(await measure(project, work, tree)), checks, rules };
  return {
    type: 'reformatted',
    candidate,
    paths,
    made: committed ? { commit: committed, inputs: inputsWith(tree) } : undefined,
  };
}

async function messageOf({ project, step }: Task, { job, card }: Work): Promise<string> {
  const { text, byHuman } = job.message;
  if (text && byHuman) return text;
  const message = text ?? (await subjectInStyle(project, job.base, typeOfChange(card.title), card.title || step));
  return withTrailer(project, message, STEP_TRAILER, step);
}

async function landingOf(task: Task, commit: string, memory: Map<string, string>): Done {
  const index = await indexEntries(task.project, [...memory.keys()], commit);
  // Hooks take time, in which the Human may have changed what the six checks ask.
  const work = currentWork(task);
  if (closingFaults(work).length > 0) return undefined;
  return { type: 'landing-recorded', landing: { commit, card: work.card.digest, at: work.now, index } };
}

function refusalOf({ hook, output }: { hook?: string; output: string }): JobEvent {
  const said = clip(output, 3000);
  if (hook === 'commit-msg') return { type: 'message-refused', output: said };
  if (hook !== 'pre-commit') return { type: 'landing-abandoned', obstacle: `Git could not commit it:\n${said}` };
  if (!output.includes(`${MEMORY_FOLDER}/`)) return { type: 'content-refused', output: said };
  const fix = `Mend the file, have the hook ignore ${MEMORY_FOLDER}/, or set \`commitMemory: false\`.`;
  return { type: 'landing-abandoned', obstacle: `The pre-commit hook objects to a memory file. ${fix}\n${said}` };
}
