import { existsSync, realpathSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { namesIn } from '../../base/files/files.ts';
import type { Project } from '../../base/project.ts';
import { askGit, git, remembering, tryGit } from './git.ts';

export type Repository = Pick<Project, 'root' | 'prefix' | 'commonDir'>;

/** The repository that holds a folder. It must have a commit. */
export async function findRepository(cwd: string): Promise<Repository> {
  const query = ['rev-parse', '--show-toplevel', '--show-prefix', '--git-common-dir', '--verify', '--quiet', 'HEAD'];
  const { ok, stdout, stderr } = await tryGit(cwd, query, { env: { LC_ALL: 'C' } });
  const [root, prefix = '', commonDir] = stdout.split('\n');
  if (!root || !commonDir) throw new UsageError(whyNoRepository(cwd, stderr));
  const noCommit = `The repository at ${root} has no commit yet. Make a first one with \`git commit\`, then try again.`;
  if (!ok) throw new UsageError(noCommit);
  return { root: realpathSync(root), prefix, commonDir: realpathSync(resolve(cwd, commonDir)) };
}

function whyNoRepository(cwd: string, stderr: string): string {
  if (stderr.includes('ENOENT')) return 'Pitwall needs git, which is not on PATH. Install it, then try again.';
  if (!stderr.includes('not a git repository')) return `Git cannot use ${cwd}: ${stderr}`;
  return `${cwd} is not in a git repository. Run \`git init\` and make a first commit, then try again.`;
}

/** Nothing when HEAD is detached. */
export async function checkedOutBranch(project: Project): Promise<string | undefined> {
  return (await askGit(project.root, ['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '');
}

export const resolveCommit = (project: Project, revision: string): Promise<string | undefined> =>
  askGit(project.root, ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);

export const resolveTree = remembering(({ root }, revision: string) =>
  git(root, ['rev-parse', '--verify', `${revision}^{tree}`]),
);

export async function branchTip(project: Project, branch: string): Promise<string> {
  const tip = await resolveCommit(project, `refs/heads/${branch}`);
  if (tip) return tip;
  throw new Error(
    `The branch ${branch} no longer exists. Make it again with \`git branch ${branch}\`. To move the step to another branch instead: park it, run, then reopen it.`,
  );
}

/** The branch that a new step lands on: the one in the settings, made from HEAD if need be, or the checkout's own. */
export async function landingBranch(project: Project, wanted: string | undefined): Promise<string> {
  const branch = wanted ?? (await checkedOutBranch(project));
  if (!branch) throw new Error(DETACHED);
  if (wanted && !(await resolveCommit(project, `refs/heads/${wanted}`))) await makeBranch(project, wanted, 'HEAD');
  return branch;
}

export async function makeBranch(project: Project, name: string, at: string): Promise<void> {
  await git(project.root, ['branch', '--no-track', '--', name, at]);
}

export const DETACHED = 'No branch is checked out. Switch to one, or set `branch` in .pitwall/config.yaml.';

export async function isAncestor(project: Project, older: string, newer: string): Promise<boolean> {
  return (await tryGit(project.root, ['merge-base', '--is-ancestor', older, newer])).ok;
}

// Git names files from the top of the repository; cards, workers and STATE.yaml from the project's folder.
export const fromRoot = ({ prefix }: Repository, path: string): string => posix.normalize(prefix + path);
export const fromProject = ({ prefix }: Repository, path: string): string =>
  prefix ? posix.relative(`/${prefix}`, `/${path}`) : path;

// With reftable, refs are rows in a stack of tables, and one lock guards them all.

export const tablesFolder = (gitDir: string): string => join(gitDir, 'reftable');

export const usesReftable = ({ commonDir }: Project): boolean => existsSync(tablesFolder(commonDir));

/** The lock on the list of tables, and those on tables that are being merged. */
export const reftableLocks = (gitDir: string): string[] =>
  namesIn(tablesFolder(gitDir))
    .filter((name) => name.endsWith('.lock'))
    .map((name) => join(tablesFolder(gitDir), name));
