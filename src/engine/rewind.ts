import { UsageError } from '../base/errors.ts';
import { shortHash } from '../base/format.ts';
import type { Project } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { commitsOfStep, REWIND_TRAILER } from '../lanes/history.ts';
import { Lane } from '../lanes/lane.ts';
import { indexEntries, moveBranch } from '../lanes/move-branch.ts';
import { replay } from '../lanes/rebase.ts';
import { commitTree } from '../lanes/refs.ts';
import { landingBranch, tipOf } from '../lanes/repository.ts';
import { changesBetween, graft } from '../lanes/trees.ts';
import { setCardStatus } from '../memory/steps-edit.ts';
import { findCard } from '../policy/lookup.ts';
import { readyLane } from '../verify/ready-lane.ts';
import { isMemory } from '../verify/scope.ts';
import { subjectInStyle, withTrailer } from './commit-message.ts';
import { readFiles } from './files.ts';
import { commitWithMemory, memoryToCommit } from './memory-commit.ts';
import { readStepRecord } from './step-record.ts';
import { siteIn } from './task.ts';

// Jobs number their lanes from 1.
const MAINS_LANE = 0;

/** Takes a step's code back by a new commit. Safe to repeat. Gives the start of the reply. */
export async function rewindCode(project: Project, step: string): Promise<string> {
  const { plan, config } = readFiles(project);
  const { id, title } = findCard(plan, step);
  const branch = await landingBranch(project, config.branch);
  const base = await tipOf(project, branch);
  const lane = new Lane(project, MAINS_LANE);
  const commits = await landedCommits(project, id, base);
  const tree = await withoutCommits(lane, id, base, commits);
  if (!tree) return `${id} has no code left on ${branch} to take back. `;

  const site = siteIn(lane, id, config);
  await readyLane(site, base, tree);
  const memory = await memoryToCommit(project, config, (text) => setCardStatus(text, id, 'open'));
  const subject = await subjectInStyle(project, base, 'revert', `Take back "${title}"`);
  const message = withTrailer(
    project,
    `${subject}\n\nThis reverts ${listOf(commits.map(shortHash), 10)}.`,
    REWIND_TRAILER,
    id,
  );
  const made = await commitWithMemory(site, message, memory);
  if (!('commit' in made))
    throw new Error(`Git refused the commit that rewinds ${id}. Nothing has changed.\n${made.output}`);
  const index = await indexEntries(project, [...memory.keys()], base);
  const obstacle = await moveBranch(
    project,
    { branch, base, commit: made.commit, index, aside: config.branch === branch },
    { resumed: false },
  );
  if (obstacle) throw new Error(`${id} cannot be rewound yet. ${obstacle}`);
  return `The code of ${id} is taken back in ${shortHash(made.commit)}. `;
}

async function landedCommits(project: Project, id: string, tip: string): Promise<string[]> {
  const commits = await commitsOfStep(project, id, [tip]);
  // A message that the Human wrote has no trailer.
  const recorded = readStepRecord(project, id);
  if (commits.length > 0 || !recorded?.job.message.byHuman) return commits;
  return [recorded.commit];
}

/** The tip's tree with these commits undone and memory left as it is; nothing if that changes nothing. */
async function withoutCommits(lane: Lane, id: string, tip: string, commits: string[]): Promise<string | undefined> {
  const { project } = lane;
  let head = tip;
  for (const commit of commits) {
    const { tree, conflicts } = await replay(lane, head, commit, 'revert');
    const clashes = conflicts.filter((path) => !isMemory(path));
    if (clashes.length > 0) {
      throw new UsageError(
        `Later commits build on ${id} in ${listOf(clashes)}. Rewind those steps first, or use \`pitwall reject ${id} "why"\`.`,
      );
    }
    const code = (await changesBetween(project, head, tree)).filter(({ path }) => !isMemory(path));
    head = await commitTree(project, await graft(project, head, code), head, id);
  }
  const changes = await changesBetween(project, tip, head);
  return changes.length > 0 ? graft(project, tip, changes) : undefined;
}
