// The environment of all that runs in a lane: workers, gates, setup, services and hooks.
import type { Project } from '../base/project.ts';
import { type LaneEnvironment, withheld } from '../exec/environment.ts';
import { git } from '../lanes/git/git.ts';
import { remembering } from '../lanes/git/remember.ts';
import type { Lane } from '../lanes/lane.ts';
import { ownGlobalSettings } from '../lanes/own-git.ts';
import { variablesInSettings } from '../sandbox/registry-logins.ts';
import { toolsFolder } from './bounds.ts';
import { ownTools } from './toolchains/own-tools.ts';

const tracksPython = remembering(async ({ root }, commit: string) =>
  (await git(root, ['ls-tree', '-r', '-z', '--name-only', commit])).includes('.py\0'),
);

export async function environmentIn(
  lane: Lane,
  secrets: string[],
  own: Record<string, string>,
): Promise<LaneEnvironment> {
  const { project, dir, cwd, notes } = lane;
  const place = { checkout: project.root, dir };
  const hasPython = await tracksPython(project, notes.base ?? 'HEAD');
  const { variables, programs } = await ownTools({ ...place, cwd, folder: toolsFolder(lane), tracksPython: hasPython });
  const ofLane = { PITWALL_LANE: dir, GIT_CONFIG_GLOBAL: ownGlobalSettings(lane) };
  return { ...place, programs, secrets, variables: { ...blanks(project, secrets), ...variables, ...own, ...ofLane } };
}

/** Yarn and pnpm stop at a variable that their settings name and that is not set. */
function blanks(project: Project, secrets: string[]): Record<string, string> {
  const unset = withheld(secrets);
  const named = unset.length > 0 ? variablesInSettings(project) : [];
  return Object.fromEntries(named.flatMap((name) => (unset.includes(name) ? [[name, '']] : [])));
}
