// The Human's git hooks run as gates do: with a log and a time limit, and with whatever they leave running ended.
import { quotedForShell } from '../base/text.ts';
import { type HookRunner, messageFile } from '../lanes/commit.ts';
import { hookFiles, judgingHooks } from '../lanes/hooks.ts';
import type { GateResult } from '../memory/job.ts';
import { isGreen } from '../policy/gates.ts';
import type { Workspace } from '../workspace/workspace.ts';

export const hookRunner =
  (workspace: Workspace): HookRunner =>
  async (command, env) =>
    (await runAtTop(workspace, command, env)).excerpt;

/** Runs the hooks that judge a commit on the lane as it is, and gives the first failure. Nothing is committed. */
export async function tryHooks(
  workspace: Workspace,
  message?: string,
): Promise<(GateResult & { hook: string }) | undefined> {
  const { lane } = workspace;
  for (const { name, argv, executable } of await judgingHooks(lane.project)) {
    const args = name === 'pre-commit' ? [] : message && [messageFile(lane, message)];
    if (!executable || !args) continue;
    const result = await runAtTop(workspace, quotedForShell([...argv, ...args]));
    await workspace.tidy();
    if (!isGreen(result)) return { ...result, hook: name };
  }
  return undefined;
}

const runAtTop = async (workspace: Workspace, command: string, env?: Record<string, string>): Promise<GateResult> =>
  workspace.run(command, { cwd: workspace.lane.dir, env, isHook: true, read: await hookFiles(workspace.lane.project) });
