import type { Project } from '../base/project.ts';
import { fields, git } from './git.ts';
import { pathOf } from './index-entries.ts';
import type { Lane } from './lane.ts';
import { fromProject } from './repository.ts';

export interface Replayed {
  tree: string;
  /** These files hold conflict markers, or were deleted on one side and changed on the other. */
  conflicts: string[];
}

/** Applies one commit's own changes to `onto`, or takes them back. Neither needs to descend from the other. */
export async function replay(
  lane: Lane,
  onto: string,
  commit: string,
  how: 'cherry-pick' | 'revert',
): Promise<Replayed> {
  await lane.reset(onto, onto);
  const picked = await lane.tryGit(['-c', 'rerere.enabled=false', how, '--no-commit', commit]);
  const unmerged = fields(await lane.git(['ls-files', '-z', '--unmerged'])).map(pathOf);
  if (!picked.ok && unmerged.length === 0) throw new Error(`git ${how} failed: ${picked.stderr}`);
  // A snapshot would also take each submodule's commit from the lane, where it may be an older one.
  if (unmerged.length > 0) await lane.git(['add', '--all', '--force', '--', ...unmerged]);
  return {
    tree: await lane.git(['write-tree']),
    conflicts: [...new Set(unmerged)].map((path) => fromProject(lane.project, path)),
  };
}

/** The files in which a commit adds or removes conflict markers. */
export async function filesWithMarkers(project: Project, commit: string): Promise<string[]> {
  const query = ['diff-tree', '-r', '-z', '--name-only', '--no-commit-id', '-G^(<{7,}|>{7,}) ', commit];
  return fields(await git(project.root, query)).map((path) => fromProject(project, path));
}
