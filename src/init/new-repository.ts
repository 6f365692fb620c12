import { readdirSync } from 'node:fs';
import { UsageError } from '../base/errors.ts';
import { askGit, git } from '../lanes/git.ts';

// What a file manager or an editor leaves in a folder that it has only opened.
const LITTER = ['.git', '.DS_Store', '.idea', '.vscode', 'Thumbs.db', 'desktop.ini'];

/** Only here may Pitwall make the first commit: which of their files belong in one is for the Human to say. */
export async function isEmptyAndUncommitted(dir: string): Promise<boolean> {
  if (!readdirSync(dir).every((name) => LITTER.includes(name))) return false;
  const [hasGit, head, prefix] = await Promise.all([
    askGit(dir, ['--version']),
    askGit(dir, ['rev-parse', '--verify', '--quiet', 'HEAD']),
    askGit(dir, ['rev-parse', '--show-prefix']),
  ]);
  return hasGit !== undefined && !head && !prefix;
}

export async function startRepository(dir: string): Promise<void> {
  if (!(await askGit(dir, ['var', 'GIT_COMMITTER_IDENT']))) {
    throw new UsageError(
      'Git does not know in whose name to commit. Set `git config --global user.name` and `user.email`, then try again.',
    );
  }
  await git(dir, ['init', '--quiet']);
  await git(dir, ['commit', '--quiet', '--allow-empty', '--only', '--message', 'Start the project']);
}
