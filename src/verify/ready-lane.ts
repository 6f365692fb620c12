import { join } from 'node:path';
import { listOf } from '../base/text.ts';
import { adoptSetupOutput, copyIncluded, setAsideDir, setAsideIgnored } from '../lanes/ignored.ts';
import { escapeName } from '../lanes/names.ts';
import { syncSubmodules } from '../lanes/submodules.ts';
import { changesBetween } from '../lanes/trees.ts';
import type { GateResult } from '../memory/job.ts';
import { namesDependencies } from './paths.ts';
import { runCommand, type Site, uniqueName } from './site.ts';

/** Leaves in the lane exactly `tree` and what setup makes of it. Gives setup's result if that failed. */
export async function readyLane(site: Site, base: string, tree: string): Promise<GateResult | undefined> {
  const { lane, step, config, report } = site;
  const ignored = await lane.reset(base, tree);
  const stashed = await syncSubmodules(lane);
  if (stashed.length > 0)
    report.notice(`Changes inside a submodule cannot land, and were stashed in ${listOf(stashed)}.`);
  const folder = join(setAsideDir(lane.project), escapeName(step), uniqueName());
  const strays = setAsideIgnored(lane, ignored, folder);
  if (strays.length > 0)
    report.notice(`Ignored files that would not land were set aside: ${listOf(strays)} (in ${folder}).`);
  await copyIncluded(lane);
  if (!config.setup || !(await setupIsDue(site, tree))) return undefined;

  lane.note({ setup: undefined });
  const result = await runCommand(site, config.setup);
  report.ended(result);
  await adoptSetupOutput(lane);
  await lane.reset(base, tree);
  await copyIncluded(lane);
  if (result.status !== 'green') return result;
  lane.note({ setup: { command: config.setup, tree } });
  return undefined;
}

export async function setupIsDue({ lane, config }: Site, tree: string): Promise<boolean> {
  const last = lane.isWhole ? lane.notes.setup : undefined;
  if (!last || last.command !== config.setup) return true;
  const changes = await changesBetween(lane.project, last.tree, tree).catch(() => undefined);
  return changes?.some(({ path }) => namesDependencies(path)) ?? true;
}
