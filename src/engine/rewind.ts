import { UsageError } from '../base/errors.ts';
import { shortHash } from '../base/format.ts';
import type { Project } from '../base/project.ts';
import { listOf, plainText } from '../base/text.ts';
import type { Refused } from '../lanes/commit.ts';
import { holdsOtherSteps, REWIND_TRAILER } from '../lanes/history.ts';
import { indexEntries } from '../lanes/index-entries.ts';
import { Lane } from '../lanes/lane.ts';
import { moveBranch } from '../lanes/move-branch.ts';
import { replay } from '../lanes/rebase.ts';
import { commitTree } from '../lanes/refs.ts';
import { landingBranch, tipOf } from '../lanes/repository.ts';
import { changesBetween, graft } from '../lanes/trees.ts';
import { setCardStatus } from '../memory/steps-edit.ts';
import { findCard } from '../policy/lookup.ts';
import type { OrderOf } from '../policy/order.ts';
import { readyLane } from '../verify/ready-lane.ts';
import { memoryMatcher } from '../verify/scope.ts';
import { type Messages, subjectInStyle, withTrailer } from './commit-message.ts';
import { readFiles } from './files.ts';
import { inTurn, inTurnToLand } from './in-turn.ts';
import { landedCommits } from './landed-commits.ts';
import { commitWithMemory, memoryToCommit } from './memory-commit.ts';
import { mendCheckout } from './mend-checkout.ts';
import { siteIn } from './task.ts';

// Jobs number their lanes from 1.
const MAINS_LANE = 0;

/** Takes a step's code back by a new commit. Safe to repeat. Gives the start of the reply. */
export const rewindCode = (project: Project, order: OrderOf<'rewind'>): Promise<string> =>
  inTurn(project, `turn-to-rewind.${project.key}`, () => rewindOnTip(project, order));

async function rewindOnTip(project: Project, order: OrderOf<'rewind'>): Promise<string> {
  const { plan, config } = readFiles(project);
  const card = findCard(plan, order.step);
  const { id } = card;
  const branch = await landingBranch(project, config.branch);
  const base = await tipOf(project, branch);
  const lane = new Lane(project, MAINS_LANE);
  const commits = await landedCommits(project, card, base);
  const tree = await withoutCommits(lane, id, base, commits);
  if (!tree) return `${id} has no code on ${branch} to take back. `;

  const site = siteIn(lane, id, config);
  await readyLane(site, base, tree);
  const memory = await memoryToCommit(project, config, (text) => setCardStatus(text, id, 'open'));
  const subject = await subjectInStyle(project, base, 'revert', `Take back "${card.title || id}"`);
  const reverted = listOf(commits.map(shortHash), 10);
  const marked = (text: string) => withTrailer(project, text, REWIND_TRAILER, id);
  const own = plainText(order.words).trim();
  const messages: Messages = [marked(`${subject}\n\nThis reverts ${reverted}.`), ...(own ? [marked(own), own] : [])];
  const made = await commitWithMemory(site, messages, memory);
  if (!('commit' in made)) throw refused(id, made);

  const moved = await inTurnToLand(project, async () => {
    await mendCheckout(project);
    if ((await tipOf(project, branch)) !== base) return false;
    const index = await indexEntries(project, [...memory.keys()], base);
    const move = { branch, base, commit: made.commit, index, aside: config.branch === branch };
    const obstacle = await moveBranch(project, move);
    if (obstacle) throw new Error(`${id} cannot be rewound yet. ${obstacle}`);
    return true;
  });
  if (!moved) return rewindOnTip(project, order);
  return `The code of ${id} (${reverted}) is taken back in ${shortHash(made.commit)}. `;
}

/** The tip's tree with these commits undone and memory left as it is; nothing if that changes nothing. */
async function withoutCommits(lane: Lane, id: string, tip: string, commits: string[]): Promise<string | undefined> {
  const { project } = lane;
  const isMemory = memoryMatcher(project);
  const instead = `\`pitwall reject ${id} "why"\``;
  let head = tip;
  for (const commit of commits) {
    if (await holdsOtherSteps(project, id, commit))
      throw new UsageError(`${id} shares ${shortHash(commit)} with other steps. Revert it by hand, or use ${instead}.`);
    const { tree, conflicts } = await replay(lane, head, commit, 'revert');
    const clashes = conflicts.filter((path) => !isMemory(path));
    if (clashes.length > 0)
      throw new UsageError(
        `Later commits build on ${id} in ${listOf(clashes)}. Take those back first, or use ${instead}.`,
      );
    const code = (await changesBetween(project, head, tree)).filter(({ path }) => !isMemory(path));
    head = await commitTree(project, await graft(project, head, code), head, id);
  }
  const changes = await changesBetween(project, tip, head);
  return changes.length > 0 ? graft(project, tip, changes) : undefined;
}

function refused(id: string, { refusal, output }: Refused): Error {
  const fix = refusal?.hook === 'commit-msg' ? ` Give the message to use: \`pitwall rewind ${id} "MESSAGE"\`.` : '';
  return new Error(`Git refused the commit that rewinds ${id}. Nothing has changed.${fix}\n${output}`);
}
