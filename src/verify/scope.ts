import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { isAmong } from '../base/files/path-lists.ts';
import { MEMORY_FOLDER, type Project } from '../base/project.ts';
import type { Convention, Role } from '../config/types.ts';
import type { Change } from '../lanes/git/trees.ts';
import type { Lane } from '../lanes/lane.ts';
import { decisionsPath, stepsPath } from '../memory/paths.ts';
import type { JobContext } from '../policy/context.ts';
import { widenedPaths } from '../policy/jobs/ending.ts';
import { isInArtifacts } from './artifacts.ts';
import { litterMatcher } from './litter.ts';
import { type Matcher, manifestOf, matcherOf } from './paths.ts';

export interface Scope {
  allows: Matcher;
  /** Not even the Human's yes to a wider scope would let this through. */
  forbids: Matcher;
  isLitter: Matcher;
  /** The convention that a change breaks, by its path. */
  broken: Map<string, string>;
}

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
export async function scopeOf(
  context: JobContext,
  role: Role,
  lane: Lane,
  changed: string[],
  whole: Change[],
): Promise<Scope> {
  const { attempt, config } = context;
  const isLitter = await litterMatcher(lane.project, context, changed);
  const exists: Matcher = (path) => [lane.cwd, lane.project.dir].some((folder) => existsSync(join(folder, path)));
  const isProtected = matcherOf(config.protected, exists);
  const isWritable = matcherOf(writablePaths(context, role), exists);
  const isHeldTest: Matcher = (path) =>
    role.writes === 'targets' && isAmong(attempt.protectedTests, path) && !attempt.conflicts.includes(path);
  const isAnyMemory = memoryMatcher(lane.project);
  const broken = brokenRules(config.conventions, whole, exists);
  const forbids: Matcher = (path) =>
    isAnyMemory(path) ||
    isInArtifacts(path) ||
    isLitter(path) ||
    isProtected(path) ||
    isHeldTest(path) ||
    broken.has(path);
  const followsManifest: Matcher = (path) => {
    const manifest = manifestOf(path);
    if (!manifest || role.writes !== 'targets') return false;
    const inWorkspace = changed.filter(
      (other) => posix.basename(other) === manifest && isWithin(posix.dirname(path), other),
    );
    return [posix.join(posix.dirname(path), manifest), ...inWorkspace].some(
      (each) => isWritable(each) && !forbids(each),
    );
  };
  return { forbids, isLitter, broken, allows: (path) => !forbids(path) && (isWritable(path) || followsManifest(path)) };
}

function brokenRules(conventions: Convention[], changes: Change[], exists: Matcher): Map<string, string> {
  const broken = conventions.flatMap(({ rule, neverAdd, neverChange }) => {
    const [isNeverAdded, isNeverChanged] = [matcherOf(neverAdd, exists), matcherOf(neverChange, exists)];
    return changes
      .filter(({ path, status }) => (status === 'added' ? isNeverAdded : isNeverChanged)(path))
      .map(({ path }) => [path, rule] as const);
  });
  return new Map(broken);
}

export const isMemory: Matcher = (path) => path.toLowerCase().split('/').includes(MEMORY_FOLDER);

/** Also knows a memory file that is a link by the name of what it points to. */
export function memoryMatcher(project: Project): Matcher {
  const files = [stepsPath(project), decisionsPath(project)].filter((file) => existsSync(file));
  const real = files.map((file) => relative(project.dir, realpathSync(file)));
  return (path) => isMemory(path) || real.includes(path);
}

const isWithin = (folder: string, path: string): boolean =>
  /^\.\.?(\/\.\.)*$/.test(folder) || path.startsWith(`${folder}/`);
