import { rm } from 'node:fs/promises';
import type { Project } from '../base/project.ts';
import { asText, BYTES, fields, git, pathIn, zBytes } from './git/git.ts';
import { pathOf } from './git/index-entries.ts';
import { fromProject } from './git/repository.ts';
import { changesBetween } from './git/trees.ts';
import type { Lane } from './lane.ts';
import { bringBack, inOwn } from './own-git.ts';

/**
 * Applies one commit's own changes to `onto`, or takes them back. Neither needs to descend from the other. The files in
 * `conflicts` hold conflict markers, or were deleted on one side and changed on the other.
 */
export async function replay(lane: Lane, onto: string, commit: string, how: 'cherry-pick' | 'revert') {
  const { project } = lane;
  const [changes] = await Promise.all([changesBetween(project, `${commit}^`, commit), lane.reset(onto, onto)]);
  // Git refuses to write over a file that it takes for changed, as it does one whose line ends were never normalised.
  for (const { entry } of changes.filter((change) => !change.entry.startsWith('160000')))
    await rm(pathIn(lane.dir, pathOf(entry))).catch(() => {});
  const env = inOwn(lane);
  const picked = await lane.tryGit(['-c', 'rerere.enabled=false', how, '--no-commit', commit], { env });
  const stages = fields(await lane.git(['ls-files', '-z', '--unmerged'], { env, ...BYTES }));
  const unmerged = [...new Set(stages.map(pathOf))];
  if (!picked.ok && unmerged.length === 0) throw new Error(`git ${how} failed: ${picked.stderr}`);
  // Git counts on the branch's own side of a conflict that has no markers to be there still.
  const input = zBytes(unmerged);
  if (unmerged.length > 0)
    await lane.tryGit(['checkout-index', '--quiet', '--stage=2', '-z', '--stdin'], { env, input });
  // A snapshot would also take each submodule's commit from the lane, where it may be an older one.
  const add = ['add', '--all', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'];
  if (unmerged.length > 0) await lane.git(add, { env, input });
  const tree = await lane.git(['write-tree'], { env });
  await bringBack(lane, onto, [tree]);
  return { tree, conflicts: unmerged.map((path) => fromProject(project, asText(path))) };
}

/** The files in which a commit adds or removes conflict markers. */
export async function filesWithMarkers(project: Project, commit: string): Promise<string[]> {
  const query = ['diff-tree', '-r', '-z', '--name-only', '--no-commit-id', '--text', '-G^(<{7,}|>{7,}) ', commit];
  return fields(await git(project.root, query)).map((path) => fromProject(project, path));
}
