// The pre-push hook may run workers' code, so it runs in a lane's sandbox, and not in the push, which has the user's logins.

import type { Project } from '../../base/project.ts';
import { ForgeError } from '../../forge/forge.ts';
import { pushHook } from '../../lanes/git/hooks.ts';
import { PUSH_LANE } from '../../lanes/names.ts';
import { confinedConfig } from '../../policy/forge/work.ts';
import { PULL_ID } from '../../policy/state/forge.ts';
import { readFiles } from '../../project/files.ts';
import { probeSandbox } from '../../sandbox/status.ts';
import { type Push, tryPushHook } from '../commits/hooks.ts';
import { cleanWorkspaces, untold } from '../workspaces.ts';

/** Throws unless the hook allows the push. Only an error's first line is ever posted or committed, so output follows it. */
export async function passPushHook(project: Project, push: Push, signal?: AbortSignal): Promise<void> {
  const hook = await pushHook(project);
  if (!hook) return;
  const held = (why: string, details = '') => new ForgeError(`${push.branch} is not pushed, since ${why}.\n${details}`);
  const { state, config } = readFiles(project);
  const { isOn, fault } = await probeSandbox(config);
  if (isOn && fault) throw held('your pre-push hook needs the sandbox', fault);
  // The branch holds the code of every step, which must reach no more than it may in its own lane.
  const confined = state.forge.steps.reduce((config, id) => confinedConfig({ state, config }, id), config);
  const workspace = untold(cleanWorkspaces({ project, step: PULL_ID, signal }, PUSH_LANE, confined).workspace).here();
  const failedSetup = await workspace.renew(push.commit, push.commit);
  const failure = failedSetup ?? (await tryPushHook(workspace, hook, push));
  if (!failure) return;
  const ofHook = failure.status === 'red' ? 'your pre-push hook refused it' : 'your pre-push hook could not finish';
  const why = failedSetup ? '`setup` failed before your pre-push hook' : ofHook;
  throw held(why, `${failure.excerpt}\nThe whole output is in ${failure.log}`);
}
