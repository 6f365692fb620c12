// The user's git hooks run as gates do: with a log and a time limit, and with whatever they leave running ended.
import { statSync } from 'node:fs';
import { UsageError } from '../../base/errors.ts';
import { readEnd } from '../../base/files/evidence-files.ts';
import { quotedForShell } from '../../base/text.ts';
import { type HookRunner, messageFile, ownFile } from '../../lanes/commit.ts';
import { hasCommitHooks, hookFiles, type JudgingHook, judgingHooks, readingFrom } from '../../lanes/git/hooks.ts';
import { pushAddresses } from '../../lanes/git/remote.ts';
import { withoutUrlLogin } from '../../lanes/own-git.ts';
import { isGreen } from '../../policy/gates/results.ts';
import type { GateResult } from '../../policy/state/results.ts';
import { installPaths } from '../../sandbox/home.ts';
import { lastProbed } from '../../sandbox/status.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const MAX_HOOK_BYTES = 16_384;

export const hookRunner =
  (workspace: Workspace): HookRunner =>
  async (command, env) =>
    (await runAtTop(workspace, command, env)).excerpt;

/** Hooks run on this machine. A lane whose code runs on a cluster is set up here too, if there is a hook to need that. */
export async function forHooks(workspace: Workspace): Promise<Workspace> {
  if (!workspace.use.remote) return workspace;
  if (!(await hasCommitHooks(workspace.lane.project))) return workspace.here().with({ setup: undefined });
  const { fault } = lastProbed();
  if (fault && workspace.use.isSandboxed)
    throw new UsageError(
      `Commit hooks run on this machine, in its sandbox. ${fault}\nOr go without it: set \`sandbox: off\` in your own settings.`,
    );
  return workspace.here();
}

/** Runs the hooks that judge a commit on the lane as it is, and gives the first failure. Nothing is committed. */
export async function tryHooks(workspace: Workspace, message?: string) {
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

export interface Push {
  remote: string;
  branch: string;
  commit: string;
  /** What the remote's branch is at, if it is there. */
  head?: string;
}

/** Runs the pre-push hook as githooks(5) says, in a lane that is at the commit, and gives the first failure. */
export async function tryPushHook(workspace: Workspace, hook: JudgingHook, push: Push) {
  const { lane } = workspace;
  const { remote, branch, commit, head = '0'.repeat(commit.length) } = push;
  const ref = `refs/heads/${branch}`;
  // Such hooks often ask git which branch this is. The lane's refs are its own.
  const onBranch = [
    ['git', 'update-ref', ref, commit],
    ['git', 'symbolic-ref', 'HEAD', ref],
  ].map((argv) => quotedForShell(argv));
  for (const address of await pushAddresses(lane.project, remote)) {
    // Setup may have changed tracked files. What it installed stays.
    await lane.reset(commit, commit);
    const input = ownFile(lane, 'push-refs', `${ref} ${commit} ${ref} ${head}\n`);
    const command = [...onBranch, readingFrom(hook, input, [remote, withoutUrlLogin(address)])].join(' && ');
    // LFS's part needs the user's login, and is done with the push.
    const result = await runAtTop(workspace, command, { GIT_LFS_SKIP_PUSH: '1' });
    if (!isGreen(result)) return result;
  }
  return undefined;
}

/** A hook may be installed among the checkout's packages, or name its interpreter, as those of `pre-commit` do. */
function neededBy(hooks: string[]): string[] {
  const scripts = hooks.filter(
    (path) => !path.endsWith('.sample') && statSync(path, { throwIfNoEntry: false })?.isFile(),
  );
  const programs = scripts.flatMap(
    (path) => readEnd(path, MAX_HOOK_BYTES).match(/(?<=[\s="'!])\/[^\s"']+\/bin\/[\w.-]+/g) ?? [],
  );
  return [...hooks, ...[...scripts, ...programs].flatMap(installPaths)];
}

const runAtTop = async (workspace: Workspace, command: string, env?: Record<string, string>): Promise<GateResult> =>
  workspace.run(command, {
    cwd: workspace.lane.dir,
    env,
    isHook: true,
    read: neededBy(await hookFiles(workspace.lane.project)),
  });
