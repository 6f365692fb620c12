// Pitwall's own refs keep every worker's work reachable, whatever happens to the lanes.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../base/project.ts';
import { git, lines } from '../git/git.ts';
import { EXACT_LOG } from './exact.ts';
import { escapeName, unescapeName } from './names.ts';
import { updateRefs } from './update-refs.ts';

export interface KeptWork {
  ref: string;
  step: string;
  /** The run that left it, or `work` for the step's candidate. */
  name: string;
  commit: string;
  at: number;
  subject: string;
}

/** The name under which a step's candidate is kept. */
export const CANDIDATE = 'work';

// Snapshots need no identity, signature or hook of the Human's.
const PITWALL = {
  GIT_AUTHOR_NAME: 'Pitwall',
  GIT_AUTHOR_EMAIL: 'pitwall@localhost',
  GIT_COMMITTER_NAME: 'Pitwall',
  GIT_COMMITTER_EMAIL: 'pitwall@localhost',
};

const refFolder = (key: string): string => `refs/pitwall/${key}`;

/** Where the lanes' commits are pinned. They are no kept work. */
export const laneRefFolder = (key: string): string => `refs/pitwall-lanes/${key}`;

export const keptRef = (project: Project, step: string, name: string): string =>
  `${refFolder(project.key)}/${escapeName(step)}/${escapeName(name)}`;

export const commitTree = (project: Project, tree: string, base: string, subject: string): Promise<string> =>
  git(project.root, ['commit-tree', '--no-gpg-sign', '-p', base, tree], { input: subject, env: PITWALL });

export async function pin(project: Project, ...pins: Pick<KeptWork, 'ref' | 'commit'>[]): Promise<void> {
  const updates = pins.map(({ ref, commit }) => `update ${ref} ${commit}`);
  await updateRefs(project, updates);
}

/** Oldest first. */
export async function listKept(project: Project, key = project.key): Promise<KeptWork[]> {
  const format = '--format=%(refname)%00%(objectname)%00%(creatordate:unix)%00%(subject)';
  const output = await git(project.root, ['for-each-ref', '--sort=creatordate', format, refFolder(key)]);
  return lines(output).map((line) => {
    const [ref = '', commit = '', seconds, subject = ''] = line.split('\0');
    const [step = '', name = ''] = ref.split('/').slice(3).map(unescapeName);
    return { ref, step, name, commit, at: Number(seconds) * 1000, subject };
  });
}

export async function dropKept(project: Project, kept: KeptWork[]): Promise<void> {
  const deletions = kept.map(({ ref }) => `delete ${ref}`);
  await updateRefs(project, deletions);
}

/** For a project that has moved. Its lanes are made anew, so their pins go. */
export async function moveRefs(project: Project, oldKey: string): Promise<void> {
  const [kept, lanes] = await Promise.all([
    listKept(project, oldKey),
    git(project.root, ['for-each-ref', '--format=delete %(refname)', laneRefFolder(oldKey)]),
  ]);
  const moves = kept.flatMap(({ ref, step, name, commit }) => [
    `update ${keptRef(project, step, name)} ${commit}`,
    `delete ${ref}`,
  ]);
  await updateRefs(project, [...moves, ...lines(lanes)]);
}

/**
 * Only the holder of the project's lock writes these refs, so any lock on one is stale.
 * The lock of a reftable may be the Human's, and is left to `clearReftableLocks`.
 */
export function clearRefLocks({ commonDir, key }: Project): void {
  rmSync(join(commonDir, `${EXACT_LOG}.lock`), { force: true });
  for (const folder of [refFolder(key), laneRefFolder(key)].map((refs) => join(commonDir, refs))) {
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
    for (const name of names.filter((each) => each.endsWith('.lock'))) rmSync(join(folder, name), { force: true });
  }
}
