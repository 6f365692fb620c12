// A lane shares its refs, stash and settings with the checkout, so a worker can change the Human's.
import type { Project } from '../base/project.ts';
import { askGit, fields, git, lines } from './git.ts';
import type { Lane } from './lane.ts';

export interface Shared {
  /** Commits by ref, and by `stash <commit>` for each stash entry. */
  refs: Record<string, string>;
  settings: Record<string, string>;
}

export interface Setting {
  key: string;
  value?: string;
}

// These decide in whose name, through which hooks and with what content a step is committed.
const GUARDED =
  /^((user|author|committer|gpg|filter|include|includeif)\.|commit\.gpgsign$|core\.(hookspath|bare|worktree)$)/;

export async function noteShared({ root }: Project): Promise<Shared> {
  const [refs, settings] = await Promise.all([
    git(root, ['for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads', 'refs/tags', 'refs/stash']),
    git(root, ['config', '--local', '--list', '-z']),
  ]);
  const named = lines(refs).map((line) => line.split(' '));
  const stashes = refs.includes('refs/stash ')
    ? lines(await git(root, ['rev-list', '--walk-reflogs', 'refs/stash']))
    : [];
  return {
    refs: Object.fromEntries([
      ...named.filter(([ref]) => ref !== 'refs/stash'),
      ...stashes.map((hash) => [`stash ${hash.slice(0, 7)}`, hash]),
    ]),
    settings: Object.fromEntries(
      fields(settings).map((entry) => [entry.split('\n', 1)[0], entry.replace(/^.*\n?/, '')]),
    ),
  };
}

export const changedKeys = (before: Record<string, string>, after: Record<string, string>): string[] =>
  Object.keys({ ...before, ...after }).filter((key) => before[key] !== after[key]);

export const isGuarded = (key: string): boolean => GUARDED.test(key);

export async function restoreSettings({ root }: Project, settings: Setting[]): Promise<void> {
  for (const { key, value } of settings) {
    await askGit(root, ['config', '--local', '--unset-all', '--', key]);
    if (value !== undefined) await git(root, ['config', '--local', '--', key, value]);
  }
}

/** Takes a branch back from a commit that a worker made in the lane, which nobody has checked. */
export async function undoWorkersMove(lane: Lane, branch: string, from: string, to: string): Promise<boolean> {
  const reflog = await lane.tryGit(['log', '--no-show-signature', '--walk-reflogs', '-100', '--format=%H %gs', 'HEAD']);
  if (!lines(reflog.stdout).some((entry) => entry.startsWith(`${to} commit`))) return false;
  await git(lane.project.root, ['update-ref', '-m', "pitwall: undo a worker's move", `refs/heads/${branch}`, from, to]);
  return true;
}

/** An environment in which `git push` fails. */
export function pushGuard({ settings }: Shared): Record<string, string> {
  // Git applies pushInsteadOf only to remotes without a push URL of their own.
  const pushUrls = Object.entries(settings).filter(([key]) => /^remote\..*\.pushurl$/.test(key));
  const rules = [['pushInsteadOf', ''], ...pushUrls.map(([, url]) => ['insteadOf', url])];
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const variables = rules.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, `url.no-push://.${key}`],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + rules.length) };
}
