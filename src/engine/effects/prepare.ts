import { oneLine } from '../../base/text.ts';
import { recentMessages, STEP_TRAILER } from '../../lanes/history.ts';
import { tipOf, treeOf } from '../../lanes/repository.ts';
import { sameCode } from '../../lanes/trees.ts';
import type { GateResult } from '../../memory/job.ts';
import type { Card } from '../../memory/plan.ts';
import { isGreen } from '../../policy/gates.ts';
import { runGates } from '../../gates/round.ts';
import { setupIsDue } from '../../verify/ready-lane.ts';
import type { Site } from '../../workspace/workspace.ts';
import { subjectOfCard, withTrailer } from '../commit-message.ts';
import { tryHooks } from '../hooks.ts';
import { currentWork, type Done, siteOf, type Task } from '../task.ts';

const PRECEDENTS = 3;

/** Finds out, before a token is spent, whether the branch works in a lane. */
export async function prepare(task: Task): Done {
  const { project } = task;
  const work = currentWork(task);
  const { job, card, state, config } = work;
  const site = siteOf(task, work);
  // The Human may have committed a fix since the last try.
  const base = await tipOf(project, job.branch);
  const tree = await treeOf(project, base);
  const known = state.landed !== undefined && (await sameCode(project, state.landed, base));
  // Pitwall's own landing has passed the gates and the hooks, which leaves only setup to try.
  if (known && !(config.setup && (await setupIsDue(site, tree)))) return { type: 'prepared', base, tree, results: [] };
  const due = known ? { ...config, gates: [], services: [] } : config;
  const results = await runGates({ ...site, config: due }, { base, tree, changed: false }, due.gates);
  const broken = known || !results.every(isGreen) ? [] : await brokenHooks(site, base, card);
  return { type: 'prepared', base, tree, results: [...results, ...broken] };
}

/** A hook that refuses even an empty change, or cannot run, would refuse every step. A message can be written anew. */
async function brokenHooks(site: Site, base: string, card: Card): Promise<GateResult[]> {
  const { project } = site.lane;
  const subject = await subjectOfCard(project, base, card);
  const failure = await tryHooks(site, withTrailer(project, subject, STEP_TRAILER, card.id));
  if (!failure) return [];
  const { hook, ...result } = failure;
  if (hook === 'pre-commit' || result.status !== 'red' || (await refusesPrecedents(site, base))) return [result];
  site.report.notice(`The commit-msg hook would refuse "${subject}": ${oneLine(result.excerpt ?? '', 300)}`);
  return [];
}

/** Then it is not the message that the hook minds, but the lane: `npx` exits 1 for a tool that is not installed. */
async function refusesPrecedents(site: Site, base: string): Promise<boolean> {
  const messages = await recentMessages(site.lane.project, base, PRECEDENTS);
  if (messages.length < PRECEDENTS) return false;
  for (const message of messages) if (!(await tryHooks(site, message))) return false;
  return true;
}
