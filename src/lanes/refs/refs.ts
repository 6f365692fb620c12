// Pitwall's own refs keep every worker's work reachable, whatever happens to the lanes.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Project } from '../../base/project.ts';
import { git, lines, tryGit, withSettings } from '../git/git.ts';
import { resolveCommit, usesReftable } from '../git/repository.ts';
import { clearReftableLocks } from './stale-locks.ts';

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

// Snapshots need no identity, signature or hook of the user's.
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
 * The lock of a reftable may be the user's, and is left to `clearReftableLocks`.
 */
export function clearRefLocks({ commonDir, key }: Project): void {
  rmSync(join(commonDir, `${EXACT_LOG}.lock`), { force: true });
  for (const folder of [refFolder(key), laneRefFolder(key)].map((refs) => join(commonDir, refs))) {
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
    for (const name of names.filter((each) => each.endsWith('.lock'))) rmSync(join(folder, name), { force: true });
  }
}

/** Safe as a file name and as one part of a ref. An errand's colon stays readable, since people see run IDs. */
export const escapeName = (name: string): string =>
  encodeURIComponent(name)
    .replaceAll('%3A', '@')
    .replace(/[~*!'()]|^\.|\.(?=\.|$|lock$)/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

export const unescapeName = (escaped: string): string => decodeURIComponent(escaped.replaceAll('@', ':'));

// Work that holds a secret. A mirror pushes every ref under `refs/`, so those get a copy without it, and the work itself
// is kept by a log outside them, which `git gc` respects and no push or fetch takes along.

const EXACT_LOG = 'PITWALL_EXACT_HEAD';
const TRAILER = 'Pitwall-Exact';

/** Gives the message for its copy. */
export async function keepExact(project: Project, commit: string, subject: string): Promise<string> {
  await updateRefs(project, [`update ${EXACT_LOG} ${commit}`], ['--create-reflog']);
  return `${subject} (without its secrets)\n\n${TRAILER}: ${commit}\n`;
}

/** The work that a kept commit is a copy of, if it is one and git still has that. Otherwise the commit itself. */
export async function exactCommit(project: Project, kept: string): Promise<string> {
  const text = await git(project.root, ['cat-file', 'commit', kept]);
  const exact = new RegExp(`^${TRAILER}: ([0-9a-f]+)$`, 'm').exec(text)?.[1];
  return (exact && (await resolveCommit(project, exact))) || kept;
}

// Lanes, other projects in the repository and the user's git all write refs, and each must wait for the others' locks.

const PATIENCE_MS = 15_000;
const ONE_TRY_MS = 500;
const PAUSE_MS = 50;
const IS_LOCKED = /\.lock': File exists|cannot lock references|data is locked|concurrent modification/;

/** The settings that have one call of git wait this long for a lock on refs. */
export const waitingForLocks = (ms: number): string[] =>
  ['core.filesRefLockTimeout', 'core.packedRefsTimeout', 'reftable.lockTimeout'].map((key) => `${key}=${ms}`);

let lastInLine: Promise<unknown> = Promise.resolve();

/** Carries out all of these commands of `git update-ref --stdin`, or none. */
async function updateRefs(project: Project, commands: string[], flags: string[] = []): Promise<void> {
  if (commands.length === 0) return;
  const update = () => keepTrying(project, `${commands.join('\n')}\n`, flags);
  if (!usesReftable(project)) return update();
  // They all need the one lock, and a git that waits for a stale lock would pass for its holder.
  const turn = lastInLine.then(update);
  lastInLine = turn.catch(() => {});
  return turn;
}

async function keepTrying(project: Project, input: string, flags: string[]): Promise<void> {
  const command = [...withSettings(waitingForLocks(ONE_TRY_MS)), 'update-ref', ...flags, '--stdin'];
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(PAUSE_MS)) {
    const { ok, stderr } = await tryGit(project.root, command, { input, env: { LC_ALL: 'C' } });
    if (ok) return;
    if (!IS_LOCKED.test(stderr) || Date.now() > deadline) throw new Error(`git update-ref failed: ${stderr}`);
    await clearReftableLocks(project);
  }
}
