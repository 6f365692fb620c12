// `pr`, and `plan` with an issue. What reaches a forge is loaded only when one of them runs.

import { UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { redact } from '../base/secrets/redact.ts';
import { oneLine } from '../base/text.ts';
import { giveOrder, startEngine } from '../client/engine.ts';
import { branchOfPlan } from '../forge/branch.ts';
import { ForgeError } from '../forge/forge.ts';
import { connect } from '../forge/locate.ts';
import { destinationOf } from '../forge/look.ts';
import { visibleIssue } from '../forge/untrusted.ts';
import { freeBranchName } from '../lanes/checkout/new-branch.ts';
import { DETACHED } from '../lanes/git/repository.ts';
import { goalOfCards } from '../policy/entries.ts';
import { branchName } from '../policy/forge/taken-issues.ts';
import type { OrderOf } from '../policy/orders/order.ts';
import type { Issue } from '../policy/state/forge.ts';
import { readFiles } from '../project/files.ts';
import { learnSecrets } from '../project/learn-secrets.ts';
import { isEngineUp } from '../project/lock.ts';
import type { Observer } from './errands.ts';
import { type Receipt, requireRightToRun, submit } from './order.ts';

interface PullRequestWish {
  base?: string;
  yes?: boolean;
  questions?: boolean;
}

/** Has the engine bring the pull request up to date, once the user has said yes. */
export async function requestPull(project: Project, wanted: PullRequestWish, observer?: Observer): Promise<Receipt> {
  requireRightToRun(project, 'pr');
  const { base, ...allowed } = wanted;
  const wish = await newPull(project, base).catch(asUsageError);
  const { text } = await giveOrder(project, { type: 'pull', wish, ...allowed, alone: !isEngineUp(project) });
  observer?.starting?.();
  await startEngine(project);
  return { notice: text };
}

export const stopPull = (project: Project): Promise<Receipt> => submit(project, 'pr', { type: 'stop-pull' });

/** Nothing if the one that is followed is meant. */
async function newPull(project: Project, base?: string): Promise<OrderOf<'pull'>['wish']> {
  const files = readFiles(project);
  const { pull } = files.state.forge;
  const branch = await branchOfPlan(project, files);
  if (!branch) throw new UsageError(DETACHED);
  const connection = await connect(project, files.config, branch);
  const isSamePlace = pull?.repository === connection.target.label && pull.source === connection.source.label;
  if (isSamePlace && (pull.unmade ? pull.base : pull.branch) === branch) {
    if (base === undefined || base === pull.base) return undefined;
    if (pull.url) throw new UsageError(`The pull request is open. Change its base on the forge: ${pull.url}`);
  }
  const usual = await connection.forge.defaultBranch();
  const destination = await destinationOf(connection, base ?? usual);
  if (base !== undefined && !(await connection.forge.tipOf(connection.target.path, base)))
    throw new UsageError(`${destination.repository} has no branch "${oneLine(base, 80)}".`);
  if (branch !== destination.base && branch !== usual) return { ...destination, branch };
  if (branch !== destination.base) throw new UsageError(`Pitwall does not push ${branch}. Switch to another branch.`);
  const { cards } = files.plan;
  const named = cards.findLast(({ status }) => status === 'done') ?? cards[0];
  await learnSecrets(project);
  const words = named ? redact(goalOfCards(files, [named.id]) ?? named.title) : '';
  return { ...destination, branch: await freeBranchName(project, branchName(words)), unmade: 'for-push' };
}

/** The newest of the open issues, to choose from. */
export async function recentIssues(project: Project): Promise<Pick<Issue, 'number' | 'title'>[]> {
  requireRightToRun(project, 'plan');
  const read = async () => (await connectForIssues(project)).forge.recentIssues();
  const issues = await read().catch(asUsageError);
  return issues.map((issue) => ({
    number: issue.number,
    title: oneLine(visibleIssue({ ...issue, body: '' }).title, 200),
  }));
}

async function connectForIssues(project: Project) {
  const files = readFiles(project);
  await learnSecrets(project);
  return connect(project, files.config, await branchOfPlan(project, files));
}

/** The order that plans an issue, which is named by its number or its address. */
export async function issueOrder(project: Project, named: string): Promise<OrderOf<'issue'>> {
  const read = async () => {
    const connection = await connectForIssues(project);
    const { site, path, label } = connection.target;
    const [, place = '', digits] = /^(?:(.*?)(?:\/-)?\/(?:issues|work_items)\/|#)?(\d+)/.exec(named) ?? [];
    if (place && place.toLowerCase() !== `${site.url}/${path}`.toLowerCase())
      throw new UsageError(`That issue is not in ${label}, where this project's pull requests go.`);
    const issue = await connection.forge.issue(Number(digits));
    if (!issue) throw new UsageError(`${label} has no issue #${digits}.`);
    if (!issue.isOpen) throw new UsageError(`Issue #${digits} is closed. Open it again, or give its goal in words.`);
    return { type: 'issue', issue: visibleIssue(issue), destination: await destinationOf(connection) } as const;
  };
  return read().catch(asUsageError);
}

function asUsageError(error: unknown): never {
  throw error instanceof ForgeError
    ? new UsageError(error.about.passes ? `${error.message} Try again later.` : error.message)
    : error;
}
