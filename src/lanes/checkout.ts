// Looking at the Human's checkout. Only `move-branch.ts` and `take-back.ts` change it.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { MEMORY_FOLDER, type Project } from '../base/project.ts';
import { fields, git, tryGit } from './git.ts';
import { remembering } from './remember.ts';

const UNDER_WAY = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisection',
};

/** Staged, unstaged and untracked paths, from the top of the repository. Memory is left out. */
export async function uncommittedPaths({ root }: Project): Promise<string[]> {
  const status = await git(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  return fields(status)
    .map((entry) => entry.slice(3))
    .filter((path) => !path.split('/').includes(MEMORY_FOLDER));
}

export const checkoutGitDir = remembering(({ root }) => git(root, ['rev-parse', '--absolute-git-dir']));

export async function operationUnderWay(project: Project): Promise<string | undefined> {
  const gitDir = await checkoutGitDir(project);
  return Object.entries(UNDER_WAY).find(([marker]) => existsSync(join(gitDir, marker)))?.[1];
}

/** The folder of the worktree that has a branch checked out. */
export async function worktreeOn({ root }: Project, branch: string): Promise<string | undefined> {
  return (await git(root, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`])) || undefined;
}

/** Where a commit would carry a file, from the top of the repository; nothing if it is missing, ignored or outside. */
export async function committablePath({ root }: Project, file: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  const path = relative(root, realpathSync(file));
  if (path.startsWith('../') || isAbsolute(path)) return undefined;
  const ignored = await tryGit(root, ['check-ignore', '--quiet', '--', `./${path}`], {
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  // It fails in another way for a path inside a submodule.
  return ignored.exitCode === 1 ? path : undefined;
}
