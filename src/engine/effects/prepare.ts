import { digestOf } from '../../base/data.ts';
import type { Project } from '../../base/project.ts';
import { oneLine } from '../../base/text.ts';
import { mergeAccess } from '../../config/access.ts';
import { withheld } from '../../exec/environment.ts';
import { runRound } from '../../gates/round.ts';
import { askGit, lines } from '../../lanes/git/git.ts';
import { recentMessages, STEP_TRAILER } from '../../lanes/git/history.ts';
import { branchTip, resolveTree } from '../../lanes/git/repository.ts';
import { sameCode } from '../../lanes/git/trees.ts';
import type { Card } from '../../memory/plan.ts';
import type { StepContext } from '../../policy/context.ts';
import type { EventOf } from '../../policy/events.ts';
import { isGreen } from '../../policy/gates/results.ts';
import type { GateResult } from '../../policy/state/results.ts';
import { readFiles } from '../../project/files.ts';
import { noteGatesRun } from '../../project/gates-run.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { subjectOfCard, withTrailer } from '../commits/commit-message.ts';
import { forHooks, tryHooks } from '../commits/hooks.ts';
import { roundOf, workspaceOf } from '../workspaces.ts';
import { currentStep, type Done, type EffectContext } from './context.ts';

const PRECEDENTS = 3;

/** Steps that open together on one commit try it once. */
let latestTry: { of: string; isSound: Promise<boolean> } | undefined;

/** Finds out, before a token is spent, whether the branch works in a lane. */
export async function prepare(task: EffectContext): Done {
  const { project } = task;
  const context = currentStep(task);
  const { job, config } = context;
  const workspace = workspaceOf(task, context);
  // The user may have committed a fix since the last try.
  const base = await branchTip(project, job.branch);
  const tree = await resolveTree(project, base);
  const isOwn = await isOwnLanding(project, base);
  const of = digestOf([base, config.setup, config.gates]);
  const others = config.lanes > 1 && latestTry?.of === of ? latestTry.isSound : undefined;
  // That leaves only setup to try.
  if (isOwn || others) {
    const failure = config.setup && (await workspace.isSetupDue(tree)) && (await workspace.checkOut(base, tree));
    if (isOwn || (!failure && (await others))) {
      const passed = config.gates.map((command) => ({ command, status: 'green' as const }));
      noteGatesRun(project, config, passed);
      return { type: 'prepared', base, tree, results: failure ? [failure] : [] };
    }
  }
  const trying = tryBase(task, context, base, tree);
  latestTry = { of, isSound: trying.then(({ results }) => results.every(isGreen)).catch(() => false) };
  return trying;
}

/** Pitwall's own landing has passed the gates and the hooks. One in another lane may not be on record yet. */
async function isOwnLanding(project: Project, base: string): Promise<boolean> {
  const { jobs, landed } = readFiles(project).state;
  if (jobs.some((job) => job.kind === 'step' && job.landing?.commit === base)) return true;
  return landed !== undefined && sameCode(project, landed, base);
}

async function tryBase(
  task: EffectContext,
  context: StepContext,
  base: string,
  tree: string,
): Promise<EventOf<'prepared'>> {
  const { project } = task;
  const { card, config } = context;
  const workspace = workspaceOf(task, context);
  // In the workers' lane, which is then set up for the first of them.
  const onBase = { workspace, base, tree, changed: false, own: [], landing: undefined, keepsGoing: true };
  const results = await runRound({ ...roundOf(task, context, config.gates), ...onBase });
  noteGatesRun(project, config, results);
  const broken = results.every(isGreen) ? await brokenHooks(workspace, base, card) : [];
  if (results.every(isGreen)) return { type: 'prepared', base, tree, results: [...results, ...broken] };
  const names = withheld(config.sandbox.access.env);
  const env = await namedInCode(project, base, names);
  const withDenials = results.map((result) =>
    isGreen(result) ? result : { ...result, denied: mergeAccess(result.denied, { env }) },
  );
  return { type: 'prepared', base, tree, results: withDenials, withheld: names };
}

/** Code may need a variable and fail without naming it. What the manual or the forge's CI names does not count. */
async function namedInCode({ dir }: Project, commit: string, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const patterns = names.flatMap((name) => ['-e', name]);
  const query = ['grep', '-IhowF', ...patterns, commit, '--', ':!*.md', ':!.github', ':!.gitlab-ci.yml'];
  const found = lines((await askGit(dir, query, { env: { GIT_LITERAL_PATHSPECS: '0' } })) ?? '');
  return names.filter((name) => found.includes(name));
}

/** A hook that refuses even an empty change, or cannot run, would refuse every step. A message can be written anew. */
async function brokenHooks(ready: Workspace, base: string, card: Card): Promise<GateResult[]> {
  const workspace = await forHooks(ready);
  const { project } = workspace.lane;
  const failedSetup = ready.use.remote && (await workspace.checkOut(base, base));
  if (failedSetup) return [failedSetup];
  const subject = await subjectOfCard(project, base, card);
  const failure = await tryHooks(workspace, withTrailer(project, subject, STEP_TRAILER, card.id));
  if (!failure) return [];
  const { hook, ...result } = failure;
  if (hook === 'pre-commit' || result.status !== 'red' || (await refusesPrecedents(workspace, base))) return [result];
  workspace.use.report.notice(`The commit-msg hook would refuse "${subject}": ${oneLine(result.excerpt ?? '', 300)}`);
  return [];
}

/** Then it is not the message that the hook minds, but the lane: `npx` exits 1 for a tool that is not installed. */
async function refusesPrecedents(workspace: Workspace, base: string): Promise<boolean> {
  const messages = await recentMessages(workspace.lane.project, base, PRECEDENTS);
  if (messages.length < PRECEDENTS) return false;
  for (const message of messages) if (!(await tryHooks(workspace, message))) return false;
  return true;
}
