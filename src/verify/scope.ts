import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { isAmong } from '../base/files/path-lists.ts';
import { decisionsPath, MEMORY_FOLDER, type Project, stepsPath } from '../base/project.ts';
import type { Convention, Role } from '../config/types.ts';
import { ARTIFACTS_FOLDER } from '../harness/runs/artifacts.ts';
import { fields, git } from '../lanes/git/git.ts';
import type { FileChange } from '../lanes/git/trees.ts';
import type { Lane } from '../lanes/lane.ts';
import { type JobContext, widenedPaths } from '../policy/context.ts';
import { type Matcher, manifestOf, matcherOf } from './paths.ts';

const DOCS = ['**/*.{md,mdx,rst,adoc}', 'docs/**', 'doc/**'];

/** What a role is told that it may write. */
export function writablePaths({ card, config, job, attempt }: JobContext, { writes }: Role): string[] {
  const targets = card?.targets.length ? card.targets : ['.'];
  return {
    targets: [...targets, ...config.tests, ...widenedPaths(job), ...attempt.conflicts],
    tests: config.tests,
    docs: DOCS,
    scratch: [],
    nothing: [],
  }[writes];
}

/**
 * `changed` are the paths to be judged, since a workspace's lockfile goes with the manifests among them. `whole` is the
 * change from the base, which tells a new file from one that the branch has.
 */
export async function scopeOf(context: JobContext, role: Role, lane: Lane, changed: string[], whole: FileChange[]) {
  const { attempt, config } = context;
  const isLitter = await litterMatcher(lane.project, context, changed);
  const exists: Matcher = (path) => [lane.cwd, lane.project.dir].some((folder) => existsSync(join(folder, path)));
  const isProtected = matcherOf(config.protected, exists);
  const isWritable = matcherOf(writablePaths(context, role), exists);
  const isHeldTest: Matcher = (path) =>
    role.writes === 'targets' && isAmong(attempt.protectedTests, path) && !attempt.conflicts.includes(path);
  const broken = brokenRules(config.conventions, whole, exists);
  const isBanned = [memoryMatcher(lane.project), isInArtifacts, isLitter, isProtected, isHeldTest];
  // Not even the user's yes to a wider scope lets these through.
  const forbids: Matcher = (path) => isBanned.some((matches) => matches(path)) || broken.has(path);
  const followsManifest: Matcher = (path) => {
    const manifest = manifestOf(path);
    if (!manifest || role.writes !== 'targets') return false;
    const folder = posix.dirname(path);
    const inWorkspace = changed.filter((other) => posix.basename(other) === manifest && isWithin(folder, other));
    return [posix.join(folder, manifest), ...inWorkspace].some((each) => isWritable(each) && !forbids(each));
  };
  const allows: Matcher = (path) => !forbids(path) && (isWritable(path) || followsManifest(path));
  return { allows, forbids, isLitter, broken };
}

/** The convention that each change breaks, by its path. */
function brokenRules(conventions: Convention[], changes: FileChange[], exists: Matcher): Map<string, string> {
  const broken = conventions.flatMap(({ rule, neverAdd, neverChange }) => {
    const [isNeverAdded, isNeverChanged] = [matcherOf(neverAdd, exists), matcherOf(neverChange, exists)];
    return changes
      .filter(({ path, status }) => (status === 'added' ? isNeverAdded : isNeverChanged)(path))
      .map(({ path }) => [path, rule] as const);
  });
  return new Map(broken);
}

const isInArtifacts: Matcher = (path) => path.split('/').includes(ARTIFACTS_FOLDER);

export const isMemory: Matcher = (path) => path.toLowerCase().split('/').includes(MEMORY_FOLDER);

/** Also knows a memory file that is a link by the name of what it points to. */
export function memoryMatcher(project: Project): Matcher {
  const files = [stepsPath(project), decisionsPath(project)].filter((file) => existsSync(file));
  const real = files.map((file) => relative(project.dir, realpathSync(file)));
  return (path) => isMemory(path) || real.includes(path);
}

const isWithin = (folder: string, path: string): boolean =>
  /^\.\.?(\/\.\.)*$/.test(folder) || path.startsWith(`${folder}/`);

// What agents and package managers leave in a folder. It is no part of a change, whether or not git ignores it.

const AGENT_FOLDERS =
  'claude codex gemini cursor windsurf serena opencode pi omp continue cline roo kilocode kiro amazonq augment qwen crush goose junie trae specstory playwright-mcp';
const TOOL_FOLDERS = 'venv tox nox pytest_cache mypy_cache ruff_cache pnpm-store gradle';

// The first alternative that matches decides, so a private file counts by itself even in a folder that is tracked.
const LITTER = [
  /^(.*\/)?(\.claude\/settings\.local\.json|CLAUDE\.local\.md|\.DS_Store)$/,
  new RegExp(
    `^(.*?/)??(node_modules|bower_components|__pycache__|graphify-out|vendor/bundle|[^/]+\\.egg-info|\\.yarn/(cache|unplugged|install-state\\.gz)|\\.aider\\.[^/]*(history|cache)[^/]*|\\.(${`${AGENT_FOLDERS} ${TOOL_FOLDERS}`.replaceAll(' ', '|')}))(?=/|$)`,
  ),
];

const ENVIRONMENT = /^(.+)\/(?:pyvenv\.cfg|composer\/installed\.json)$/;

/** The file or folder by which a path is litter, if its name says that it is. */
export const litterRootOf = (path: string): string | undefined =>
  LITTER.map((pattern) => pattern.exec(path)?.[0]).find(Boolean);

/** Unlike what is installed, such a file may be one that was moved there. */
export const isAgents: Matcher = (path) =>
  path.split('/').some((part) => AGENT_FOLDERS.split(' ').some((name) => part === `.${name}`));

/** For these changed paths. What the project tracks, or the card names, is no litter. */
async function litterMatcher(project: Project, context: JobContext, paths: string[]): Promise<Matcher> {
  const { attempt, card, subject } = context;
  const environments = paths.flatMap((path) => ENVIRONMENT.exec(path)?.[1] ?? []);
  const rootOf = (path: string) => environments.find((folder) => path.startsWith(`${folder}/`)) ?? litterRootOf(path);
  const roots = new Set(paths.flatMap((path) => rootOf(path) ?? []));
  if (roots.size === 0) return () => false;
  const tracked = fields(await git(project.dir, ['ls-tree', '-r', '-t', '-z', '--name-only', attempt.base]));
  for (const path of tracked) roots.delete(path);
  // Prose such as "keep node_modules out" names nothing to write, but a path inside the folder does.
  const isNamed = (root: string) => {
    const isInPath = (rest: string) => /^\/[\w.*]/.test(rest) || (paths.includes(root) && /^\W/.test(rest));
    const isTarget = card?.targets.some((target) => `/${target}/`.includes(`/${root}/`));
    return isTarget || subject.text.split(root).slice(1).some(isInPath);
  };
  for (const root of roots) if (isNamed(root)) roots.delete(root);
  return (path) => roots.has(rootOf(path) ?? '');
}
