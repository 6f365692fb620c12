// The package caches that stand in for the user's. Whatever runs in a lane can write to its cache, so a proof's cache holds
// only what has landed and what is being proved.

import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { without } from '../base/data.ts';
import { orUndefined } from '../base/errors.ts';
import { linkStats } from '../base/files/paths.ts';
import type { Project } from '../base/project.ts';
import { capture } from '../exec/capture.ts';
import type { Lane, Work } from '../lanes/lane.ts';
import { removeFolder } from '../lanes/removal.ts';
import type { Purpose } from './bounds.ts';
import { uniqueName } from './logs.ts';
import type { Use } from './workspace.ts';

/** What a lane's results are to be believed of. */
export interface Proving {
  /** The work in its tree that has not landed. */
  work: Work[];
  landedAs(step: string): Work | undefined;
}

const SAVED_FOR_MS = 24 * 60 * 60 * 1000;

/** Kept apart, so that no proof runs what a worker has put in a cache, and no other role what a reader has. */
export function cacheFolder(lane: Lane, { proving }: Use, purpose: Purpose): string {
  return proving ? ownCaches(lane) : join(cachesOf(lane.project), purpose === 'reader' ? 'readers' : 'workers');
}

const cachesOf = ({ evidenceDir }: Project): string => join(evidenceDir, 'caches');

const ownCaches = (lane: Lane): string => `${lane.dir}.caches`;

/** A copy of a proof's caches from a time when only landed work had run there. Nothing runs in it. */
const savedCaches = (project: Project): string => join(cachesOf(project), 'landed');

/** The lane keeps its caches unless something has run there that was then changed or given up. */
export async function readyCaches(lane: Lane, { work, landedAs }: Proving): Promise<void> {
  const writers = lane.notes.cacheWriters;
  const unlanded = writers?.filter((writer) => !isPartOf(landedAs(writer.step), writer));
  const isSound = unlanded?.every((writer) => work.some((each) => isPartOf(each, writer)));
  if (!isSound) await oneAtATime(() => restore(lane));
  else if (unlanded?.length === 0 && isSavingDue(lane)) await oneAtATime(() => save(lane));
  lane.note({ cacheWriters: work });
}

const isPartOf = (whole: Work | undefined, { step, source, runs }: Work): boolean =>
  whole?.step === step && whole.source === source && without(runs, ...whole.runs).length === 0;

async function restore(lane: Lane): Promise<void> {
  const saved = savedCaches(lane.project);
  lane.note({ cacheWriters: undefined });
  await removeFolder(ownCaches(lane));
  if (linkStats(saved)) await copy(saved, ownCaches(lane));
}

const save = (lane: Lane): Promise<void> => copy(ownCaches(lane), savedCaches(lane.project));

function isSavingDue(lane: Lane): boolean {
  const savedAt = linkStats(savedCaches(lane.project))?.ctimeMs ?? 0;
  const namesAt = (...path: string[]) => orUndefined(() => readdirSync(join(ownCaches(lane), ...path))) ?? [];
  return Date.now() - savedAt > SAVED_FOR_MS && namesAt().some((name) => namesAt(name).length > 0);
}

/** Whole or not at all, since tools trust what they find. Without it, they only download again. */
async function copy(from: string, to: string): Promise<void> {
  const spare = `${to}.copying`;
  const [made, old] = [join(spare, uniqueName()), join(spare, 'old')];
  await removeFolder(spare);
  mkdirSync(spare, { recursive: true, mode: 0o700 });
  if ((await capture('cp', ['-RPp', from, made], { cwd: '/' })).ok) {
    if (linkStats(to)) renameSync(to, old);
    renameSync(made, to);
  }
  await removeFolder(spare);
}

let copying: Promise<unknown> = Promise.resolve();

/** The saved copy must not be replaced while it is read. */
function oneAtATime(act: () => Promise<void>): Promise<void> {
  const done = copying.then(act);
  copying = done.catch(() => {});
  return done;
}
