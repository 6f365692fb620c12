import { union } from '../../base/data.ts';
import { UsageError } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { listOf, oneLine, plainText, shortHash } from '../../base/text.ts';
import { type Round, runRound } from '../../gates/round.ts';
import { moveBranch } from '../../lanes/checkout/move-branch.ts';
import type { Refused } from '../../lanes/commit.ts';
import { commitsOfStep, holdsOtherSteps, REWIND_TRAILER, subjectOf } from '../../lanes/git/history.ts';
import { indexEntries } from '../../lanes/git/index-entries.ts';
import { branchTip, isAncestor, landingBranch } from '../../lanes/git/repository.ts';
import { changesBetween, graft } from '../../lanes/git/trees.ts';
import type { Lane } from '../../lanes/lane.ts';
import { REWIND_LANE } from '../../lanes/names.ts';
import { replay } from '../../lanes/rebase.ts';
import { commitTree } from '../../lanes/refs/refs.ts';
import { recordAuthorization } from '../../memory/decisions-edit.ts';
import type { Card } from '../../memory/plan.ts';
import { setCardStatus } from '../../memory/steps-edit.ts';
import { findCard } from '../../policy/context.ts';
import { excerptOf, isGreen } from '../../policy/gates/results.ts';
import type { OrderOf } from '../../policy/orders/order.ts';
import { readFiles } from '../../project/files.ts';
import { matchingCommits } from '../../project/landed-commits.ts';
import { inTurn, inTurnToLand } from '../../project/lock.ts';
import { readStepRecord } from '../../project/step-record.ts';
import { probeSandbox } from '../../sandbox/status.ts';
import { memoryMatcher } from '../../verify/scope.ts';
import { stagedKeeper } from '../effects/land.ts';
import { dropOwnPods } from '../pods.ts';
import { mendCheckout } from '../recovery/recover.ts';
import { cleanWorkspaces } from '../workspaces.ts';
import { type Messages, subjectInStyle, withTrailer } from './commit-message.ts';
import { forHooks } from './hooks.ts';
import { commitWithMemory, memoryToCommit } from './memory-commit.ts';

/** Takes a step's code back by a new commit. Safe to repeat. Gives the start of the reply. */
export const rewindCode = (project: Project, order: OrderOf<'rewind'>): Promise<string> =>
  inTurn(project, `turn-to-rewind.${project.key}`, () => rewindOnTip(project, order));

async function rewindOnTip(project: Project, order: OrderOf<'rewind'>): Promise<string> {
  const { plan, config, state, lostGates } = readFiles(project);
  const card = findCard(plan, order.step);
  const { id } = card;
  const { isOn, fault } = await probeSandbox(config);
  if (isOn && fault && !config.cluster) throw new UsageError(`${fault}\nOr go without it: PITWALL_SANDBOX=off.`);
  const branch = await landingBranch(project, config.branch);
  const base = await branchTip(project, branch);
  const workspaces = cleanWorkspaces({ project, step: id }, REWIND_LANE, config);
  const workspace = await forHooks(workspaces.workspace);
  const { commits, left } = await commitsToRevert(project, card, base, order);
  const tree = await withoutCommits(workspace.lane, id, base, commits);
  const [others] = commits.length === 0 ? await commitsOfStep(project, id, [base]) : [];
  const why = others ? `: ${shortHash(others)} has its ID, but was made for a card with another text` : '';
  if (!tree) return `${id} has no code on ${branch} to take back${why}. ${left}`;

  const commands = union(config.gates, config.landGates, lostGates);
  const red = await redGate(
    { ...workspaces, base, tree, changed: true, commands, own: [], known: state.known },
    order,
  ).finally(() => dropOwnPods(project, id));
  if (config.cluster) await workspace.renew(base, tree);
  // Setup and the gates may have changed tracked files. What they installed stays, for the hooks.
  await workspace.lane.reset(base, tree);
  const memory = await memoryToCommit(project, config, (text) => setCardStatus(text, id, 'open'));
  const subject = await subjectInStyle(project, base, 'revert', `Take back "${card.title || id}"`);
  const reverted = listOf(commits.map(shortHash), 10);
  const marked = (text: string) => withTrailer(project, text, REWIND_TRAILER, id);
  const own = plainText(order.words).trim();
  const messages: Messages = [marked(`${subject}\n\nThis reverts ${reverted}.`), ...(own ? [marked(own), own] : [])];
  const made = await commitWithMemory(workspace, messages, memory);
  if (!('commit' in made)) throw refused(id, made);

  const moved = await inTurnToLand(project, async () => {
    await mendCheckout(project);
    if ((await branchTip(project, branch)) !== base) return false;
    const index = await indexEntries(project, [...memory.keys()], base);
    const move = {
      branch,
      base,
      commit: made.commit,
      index,
      aside: config.branch === branch,
      keepStaged: stagedKeeper({ project, step: id }, base),
    };
    const title = `${id}: rewound with a red gate`;
    if (red) recordAuthorization(project, { title, step: id, question: red, answer: 'yes', at: Date.now() });
    const obstacle = await moveBranch(project, move);
    if (obstacle) throw new Error(`${id} cannot be rewound yet. ${obstacle}`);
    return true;
  });
  if (!moved) return rewindOnTip(project, order);
  return `The code of ${id} (${reverted}) is taken back in ${shortHash(made.commit)}. ${left}${red ? `${red} ` : ''}`;
}

/** A commit that has only the card's ID may be an earlier plan's. `left` tells of those that stay. */
async function commitsToRevert(project: Project, card: Card, tip: string, { yes }: OrderOf<'rewind'>) {
  const found = await matchingCommits(project, card, [tip]);
  // A message that the user wrote may have no trailer.
  const last = readStepRecord(project, card.id, card);
  const unmarked = last?.job.attempts[0].message.byHuman && !found.some(({ commit }) => commit === last.commit);
  if (unmarked && (await isAncestor(project, last.commit, tip))) found.unshift({ commit: last.commit, isSure: true });
  const sure = found.flatMap(({ commit, isSure }) => (isSure ? commit : []));
  const unsure = found.flatMap(({ commit, isSure }) => (isSure ? [] : commit));
  if (unsure.length === 0) return { commits: sure, left: '' };

  const named = async (commit: string) => `${shortHash(commit)} "${oneLine(await subjectOf(project, commit), 80)}"`;
  const names = listOf(await Promise.all(unsure.map(named)), unsure.length);
  const doubt = `Pitwall cannot tell whether ${names} landed this ${card.id} or an earlier plan's`;
  const them = unsure.length > 1 ? 'them' : 'it';
  if (sure.length > 0) return { commits: sure, left: `${doubt}, and leaves ${them} for you to \`git revert\`. ` };
  if (yes) return { commits: unsure, left: '' };
  throw new UsageError(`${doubt}. Nothing has changed. Add --yes to take ${them} back, even if a gate is then red.`);
}

/** Says which gate fails on the result, if one does and the user has said yes to that. */
async function redGate(round: Round, { step, yes }: OrderOf<'rewind'>): Promise<string | undefined> {
  const failed = (await runRound(round)).find((result) => !isGreen(result));
  if (!failed) return undefined;
  const text = `\`${oneLine(failed.command, 200)}\` fails without the code of ${step}.`;
  if (yes) return text;
  const fix = `Nothing has changed. Take back what builds on it first, or add --yes to commit it red.`;
  throw new UsageError(`${text} ${fix}\n${excerptOf(failed, 1200)}`);
}

/** The tip's tree with these commits undone and memory left as it is; nothing if that changes nothing. */
async function withoutCommits(lane: Lane, id: string, tip: string, commits: string[]): Promise<string | undefined> {
  const { project } = lane;
  const isMemory = memoryMatcher(project);
  const instead = `\`pitwall reject ${id} "why"\``;
  let head = tip;
  for (const commit of commits) {
    if (await holdsOtherSteps(project, commit))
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
