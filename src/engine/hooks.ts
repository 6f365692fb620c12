// The Human's git hooks run as gates do: with a log and a time limit, and with whatever they leave running ended.
import { quotedForShell } from '../base/text.ts';
import { type HookRunner, messageFile } from '../lanes/commit.ts';
import { judgingHooks } from '../lanes/hooks.ts';
import { dropGateOutput } from '../lanes/ignored.ts';
import { pushGuard } from '../lanes/push-guard.ts';
import type { GateResult } from '../memory/job.ts';
import { isGreen } from '../policy/gates.ts';
import { runCommand, type Site } from '../workspace/workspace.ts';

export const hookRunner =
  (site: Site): HookRunner =>
  async (command, env) =>
    (await runAtTop(site, command, env)).excerpt;

/** Runs the hooks that judge a commit on the lane as it is, and gives the first failure. Nothing is committed. */
export async function tryHooks(site: Site, message?: string): Promise<(GateResult & { hook: string }) | undefined> {
  const { lane } = site;
  for (const { name, file, executable } of await judgingHooks(lane.project)) {
    const args = name === 'pre-commit' ? [] : message && [messageFile(lane, message)];
    if (!executable || !args) continue;
    const result = await runAtTop(site, quotedForShell([file, ...args]));
    await dropGateOutput(lane);
    if (!isGreen(result)) return { ...result, hook: name };
  }
  return undefined;
}

async function runAtTop(site: Site, command: string, env: Record<string, string> = {}): Promise<GateResult> {
  const { lane, report } = site;
  const quiet = { ...site, report: { ...report, started() {} } };
  return runCommand(quiet, command, { cwd: lane.dir, env: { ...(await pushGuard(lane.project)), ...env } });
}
