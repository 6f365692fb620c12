import { preCommitHook } from '../../lanes/commit.ts';
import { dropGateOutput } from '../../lanes/ignored.ts';
import { tipOf, treeOf } from '../../lanes/repository.ts';
import { sameCode } from '../../lanes/trees.ts';
import type { GateResult } from '../../memory/state.ts';
import { isGreen } from '../../policy/gates.ts';
import { runGates } from '../../verify/gates.ts';
import { runCommand, type Site } from '../../verify/site.ts';
import { currentWork, type Done, siteOf, type Task } from '../task.ts';

/** Finds out, before a token is spent, whether the branch works in a lane. */
export async function prepare(task: Task): Done {
  const { project } = task;
  const work = currentWork(task);
  const { job, state, config } = work;
  const site = siteOf(task, work);
  // The Human may have committed a fix since the last try.
  const base = await tipOf(project, job.branch);
  const tree = await treeOf(project, base);
  const known = state.landed !== undefined && (await sameCode(project, state.landed, base));
  const results = await runGates(site, { base, tree, changed: false }, known ? [] : config.gates);
  const refusal = known || !results.every(isGreen) ? [] : await tryHook(site);
  return { type: 'prepared', base, tree, results: [...results, ...refusal] };
}

/** A hook that refuses even an empty change would refuse every step. */
async function tryHook(site: Site): Promise<GateResult[]> {
  const hook = await preCommitHook(site.lane.project);
  if (!hook) return [];
  const result = await runCommand(site, `'${hook.replaceAll("'", "'\\''")}'`, site.lane.dir);
  site.report.ended(result);
  await dropGateOutput(site.lane);
  return isGreen(result) ? [] : [result];
}
