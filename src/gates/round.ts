import { dropGateOutput } from '../lanes/ignored.ts';
import type { GateResult } from '../memory/job.ts';
import { isGreen } from '../policy/gates.ts';
import { readyLane } from '../verify/ready-lane.ts';
import { type Judged, Services } from '../workspace/services.ts';
import { runCommand, type Site } from '../workspace/workspace.ts';

/**
 * Runs gates in order on exactly what would land, among the project's services, up to the first that fails. A failed
 * setup or service counts as that one.
 */
export async function runGates(site: Site, judged: Judged, commands: string[]): Promise<GateResult[]> {
  const failedSetup = await readyLane(site, judged.base, judged.tree);
  if (failedSetup) return [{ ...failedSetup, status: failedSetup.status === 'timeout' ? 'timeout' : 'red' }];
  const services = new Services(site);
  const results = await runAmong(services, site, judged, commands).finally(() => services.stop());
  if (results.length + site.config.services.length > 0) await dropGateOutput(site.lane);
  return results;
}

async function runAmong(services: Services, site: Site, judged: Judged, commands: string[]): Promise<GateResult[]> {
  const unready = await services.bringUp(judged);
  if (unready) return [unready];
  const results: GateResult[] = [];
  for (const command of commands) {
    const run = () => runGate(services, site, judged, command);
    const result = await (site.config.exclusiveGates.includes(command) ? site.exclusively(run) : run());
    site.report.ended(result);
    results.push(result);
    if (!isGreen(result)) break;
  }
  return results;
}

async function runGate(services: Services, site: Site, judged: Judged, command: string): Promise<GateResult> {
  const { base, tree, changed } = judged;
  const run = async (): Promise<GateResult> => {
    const result = await runCommand(site, command, { env: services.env });
    return result.excerpt ? { ...result, excerpt: [...services.casualties, result.excerpt].join('\n') } : result;
  };
  // What the failed run left behind must not help this one.
  const runAfresh = async (on: string) => (await services.restart(base, on)) ?? run();

  const first = await run();
  if (first.status === 'green') return first;
  if (first.status === 'red') {
    const second = await runAfresh(tree);
    return { ...first, ms: first.ms + second.ms, status: second.status === 'green' ? 'flaky' : 'red' };
  }
  const onBase = changed ? await runAfresh(base) : first;
  if (onBase.status === first.status && !onBase.service) return { ...first, status: 'unusable' };
  return { ...first, status: first.status === 'timeout' ? 'timeout' : 'red' };
}
