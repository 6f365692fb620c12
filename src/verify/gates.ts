import { dropGateOutput } from '../lanes/ignored.ts';
import type { GateResult } from '../memory/state.ts';
import { isGreen } from '../policy/gates.ts';
import { readyLane } from './ready-lane.ts';
import { runCommand, type Site } from './site.ts';

export interface Judged {
  base: string;
  tree: string;
  /** Whether `tree` holds work, so that the base can show whose fault a timeout is. */
  changed: boolean;
}

/** Runs gates in order on exactly what would land, up to the first that fails. A failed setup counts as that one. */
export async function runGates(site: Site, judged: Judged, commands: string[]): Promise<GateResult[]> {
  const failedSetup = await readyLane(site, judged.base, judged.tree);
  if (failedSetup) return [{ ...failedSetup, status: failedSetup.status === 'timeout' ? 'timeout' : 'red' }];
  const results: GateResult[] = [];
  for (const command of commands) {
    const result = await runGate(site, judged, command);
    site.report.ended(result);
    results.push(result);
    if (!isGreen(result)) break;
  }
  if (results.length > 0) await dropGateOutput(site.lane);
  return results;
}

async function runGate(site: Site, { base, tree, changed }: Judged, command: string): Promise<GateResult> {
  const first = await runCommand(site, command);
  if (first.status === 'green') return first;
  if (first.status === 'red') {
    const second = await runAfresh(site, base, tree, command);
    return { ...first, ms: first.ms + second.ms, status: second.status === 'green' ? 'flaky' : 'red' };
  }
  const onBase = changed ? await runAfresh(site, base, base, command) : first;
  if (onBase.status === first.status) return { ...first, status: 'unusable' };
  return { ...first, status: first.status === 'timeout' ? 'timeout' : 'red' };
}

/** What the failed run left behind must not help this one. */
async function runAfresh(site: Site, base: string, tree: string, command: string): Promise<GateResult> {
  await dropGateOutput(site.lane);
  return (await readyLane(site, base, tree)) ?? runCommand(site, command);
}
