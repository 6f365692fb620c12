// The next thing to do about the forge.

import { digestOf } from '../../base/data.ts';
import { isFinished, type ProjectState } from '../context.ts';
import type { OrderOf } from '../orders/order.ts';
import type { Post, Pull } from '../state/forge.ts';
import type { State } from '../state/state.ts';
import { settledVerdict, wantsRepair } from './ci.ts';
import { repliesDue } from './comments.ts';
import { commandKey, questionPosts, readCommand } from './phone.ts';
import type { BranchSight, CiCheck, PullRequest, Sight } from './sight.ts';
import { isPlanDone } from './work.ts';

export type ForgeAction =
  /** `head` is what the forge has, and `over` the one commit that it may replace. */
  | { type: 'push'; commit: string; head?: string; over?: string }
  | { type: 'open'; branch: BranchSight; described: string }
  | { type: 'describe'; request: PullRequest; branch: BranchSight; described: string }
  | { type: 'command'; key: string; order: OrderOf<'answer'> | string }
  | { type: 'post'; request: PullRequest; posts: Post[] }
  | { type: 'repair'; commit: string; checks: CiCheck[] }
  | { type: 'merge'; name: string; commit: string; tip: string }
  | { type: 'ready'; request: PullRequest };

/** Work that the forge has refused waits for the user's answer, and the rest goes on. */
export const isRefused = ({ questions }: State, type: string): boolean =>
  questions.some((question) => question.kind === 'forge' && question.during === type);

export const wantsBranch = (state: State): boolean => {
  const { pull } = state.forge;
  return Boolean(pull?.unmade && (pull.unmade === 'for-issue' || pull.mayPush)) && !isRefused(state, 'branch');
};

/** All that is due, the most pressing first. Only one is done before the next look. */
export function decideForge(files: ProjectState, sight: Sight, now: number): ForgeAction[] {
  const { pull } = files.state.forge;
  if (!pull?.mayPush) return [];
  const due = [...commands(files, pull, sight), ...onBranch(files, pull, sight, now), ...posts(files, pull, sight)];
  return due.filter(({ type }) => !isRefused(files.state, type));
}

const commands = (files: ProjectState, { posted, outbox }: Pull, sight: Sight): ForgeAction[] =>
  sight.commands
    .filter((command) => ![...posted, ...outbox.map(({ key }) => key)].includes(commandKey(command)))
    .map((command) => ({ type: 'command', key: commandKey(command), order: readCommand(files, command, sight) }));

function onBranch(files: ProjectState, pull: Pull, sight: Sight, now: number): ForgeAction[] {
  const { branch, pull: request, checks } = sight;
  if (!branch || (branch.fork === branch.tip && !request)) return [];
  const { tip, head, standing, baseTip, conflicts } = branch;
  const merging = (name: string, commit: string): ForgeAction[] =>
    files.state.forge.merge ? [] : [{ type: 'merge', name, commit, tip }];
  if (standing === 'theirs')
    return pull.theirs?.isWanted ? merging(`the forge's ${pull.branch}`, pull.theirs.commit) : [];
  if (standing !== 'same')
    return [{ type: 'push', commit: tip, head, over: standing === 'rewritten' ? head : undefined }];

  const issues = files.state.forge.issues.map(({ number, cards }) => [number, cards]);
  const described = digestOf([tip, issues, files.plan.cards.map((card) => [card.id, isFinished(card)])]);
  if (!request) return [{ type: 'open', branch, described }];
  const due: ForgeAction[] = described === pull.described ? [] : [{ type: 'describe', request, branch, described }];
  if (conflicts.length > 0) return [...due, ...merging(pull.base, baseTip)];
  if (wantsRepair(files, pull, tip, now))
    due.push({ type: 'repair', commit: tip, checks: checks.filter(({ result }) => result === 'failed') });
  if (isReady(files, pull, now)) due.push({ type: 'ready', request });
  return due;
}

const isReady = (files: ProjectState, pull: Pull, now: number): boolean =>
  !pull.wasReady &&
  isPlanDone(files) &&
  pull.comments.length === 0 &&
  !files.state.questions.some(({ kind }) => kind === 'issue') &&
  (pull.ci?.isWaived || settledVerdict(files, pull, now) === 'green');

function posts(files: ProjectState, pull: Pull, { pull: request, branch }: Sight): ForgeAction[] {
  const replies = branch?.standing === 'same' ? repliesDue(files, pull) : [];
  const due = [...pull.outbox, ...replies, ...questionPosts(files)].filter(({ key }) => !pull.posted.includes(key));
  return request && due.length > 0 ? [{ type: 'post', request, posts: due }] : [];
}
