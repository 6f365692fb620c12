import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { MEMORY_FOLDER, type Project } from '../base/project.ts';
import type { Role } from '../config/types.ts';
import type { Lane } from '../lanes/lane.ts';
import { decisionsPath, stepsPath } from '../memory/paths.ts';
import type { Work } from '../policy/files.ts';
import { type Matcher, manifestOf, matcherOf } from './paths.ts';

export interface Scope {
  allows: Matcher;
  /** Not even the Human's yes to a wider scope would let this through. */
  forbids: Matcher;
}

const DOCS = ['**/*.{md,mdx,rst,adoc}', 'docs/**', 'doc/**'];

/** What a role is told that it may write. */
export function writablePaths({ card, config, job }: Work, { writes }: Role): string[] {
  const targets = card.targets.length > 0 ? card.targets : ['.'];
  return {
    targets: [...targets, ...config.tests, ...job.widened, ...job.conflicts],
    tests: config.tests,
    docs: DOCS,
    nothing: [],
  }[writes];
}

/** `changed` are the paths to be judged, since a workspace's lockfile goes with the manifests among them. */
export function scopeOf(work: Work, role: Role, lane: Lane, changed: string[]): Scope {
  const { job, config } = work;
  const exists: Matcher = (path) => [lane.cwd, lane.project.dir].some((folder) => existsSync(join(folder, path)));
  const isProtected = matcherOf(config.protected, exists);
  const isWritable = matcherOf(writablePaths(work, role), exists);
  const isHeldTest: Matcher = (path) =>
    role.writes === 'targets' && job.protectedTests.includes(path) && !job.conflicts.includes(path);
  const isAnyMemory = memoryMatcher(lane.project);
  const forbids: Matcher = (path) => isAnyMemory(path) || isProtected(path) || isHeldTest(path);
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
  return { forbids, allows: (path) => !forbids(path) && (isWritable(path) || followsManifest(path)) };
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
