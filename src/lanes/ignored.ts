// A workers' lane keeps the ignored files that setup made, and none that a worker adds. Paths here are bytes.

import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { union } from '../base/data.ts';
import { linkStats } from '../base/files/paths.ts';
import type { Project } from '../base/project.ts';
import { capture } from '../exec/capture.ts';
import { askGit, asText, BYTES, fields, git, NOT_LITERAL, pathIn, statIn } from './git/git.ts';
import type { Lane } from './lane.ts';
import { staysPut } from './own-git.ts';
import { remove, removeFolder, unlocking } from './removal.ts';

export const setAsideDir = (project: Pick<Project, 'evidenceDir'>): string => join(project.evidenceDir, 'set-aside');

/** Moves each of the lane's ignored paths that does not belong there to the new `folder`, and names them. */
export async function setAsideIgnored(lane: Lane, ignored: string[], folder: string): Promise<string[]> {
  const strays = await sweep(lane, ignored);
  if (strays.length > 0) await moveOut(lane, strays, folder);
  const known = Object.entries(lane.notes.ignored);
  const intact = known.filter(([path, stamp]) => pathStamp(lane, path) === stamp);
  // Something that setup may have made is gone.
  if (intact.length < known.length) lane.note({ ignored: Object.fromEntries(intact), setup: undefined });
  return strays.map(asText);
}

export const gatheringFolder = (lane: Lane): string => `${lane.dir}.aside`;

/** By way of a folder beside the lane, since `folder` may be on another disk. */
async function moveOut(lane: Lane, paths: string[], folder: string): Promise<void> {
  const gathered = gatheringFolder(lane);
  for (const path of paths) {
    mkdirSync(pathIn(gathered, dirname(path)), { recursive: true });
    await unlocking(lane.dir, async () => renameSync(pathIn(lane.dir, path), pathIn(gathered, path)));
  }
  mkdirSync(dirname(folder), { recursive: true });
  const moved = await capture('mv', [gathered, folder], { cwd: '/' });
  if (!moved.ok && !existsSync(folder)) throw new Error(`Ignored files could not be set aside: ${moved.stderr}`);
  await removeFolder(gathered);
}

/** After setup, all that it left belongs in the lane. */
export async function adoptSetupOutput(lane: Lane): Promise<void> {
  const query = ['ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory'];
  // Such as node_modules in a project that has no .gitignore yet.
  for (const path of fields(await lane.git(query, BYTES)).filter(isFolder))
    await unlocking(lane.dir, async () => {
      await remove(pathIn(lane.dir, `${path}.gitignore`));
      writeFileSync(pathIn(lane.dir, `${path}.gitignore`), '*\n');
    });
  const made = await sweep(lane);
  adopt(lane, made);
  lane.note({ installed: union(lane.notes.installed ?? [], made.filter(isFolder)) });
}

export const adoptIgnored = async (lane: Lane): Promise<void> => adopt(lane, await sweep(lane));

/** After gates, their ignored folders stay to make the next round quick, and their ignored files go. */
export async function dropGateOutput(lane: Lane): Promise<void> {
  const strays = await sweep(lane);
  for (const path of strays.filter((stray) => !isFolder(stray))) await removeFrom(lane, path);
  adopt(lane, strays.filter(isFolder));
}

/** The ignored paths that do not belong in the lane, which is not changed. */
export const straysIn = async (lane: Lane): Promise<string[]> => straysAmong(lane, await lane.ignoredPaths());

/** The same, but bytecode is deleted on sight. */
async function sweep(lane: Lane, ignored?: string[]): Promise<string[]> {
  const paths = ignored ?? (await lane.ignoredPaths());
  for (const path of paths.filter(isBytecode)) await removeFrom(lane, path);
  return straysAmong(lane, paths);
}

function straysAmong(lane: Lane, paths: string[]): string[] {
  const listed = paths.filter((path) => !isBytecode(path));
  const { ignored } = lane.notes;
  const known = Object.keys(ignored);
  const folders = new Set([...listed, ...known].filter(isFolder));
  const holdKnown = new Set(known.flatMap(foldersAbove));
  const isOutermost = (path: string) => !foldersAbove(path).some((folder) => folders.has(folder));
  return listed.filter((path) => !holdKnown.has(path) && isOutermost(path) && ignored[path] !== pathStamp(lane, path));
}

const foldersAbove = (path: string): string[] =>
  [...path.matchAll(/\/(?=.)/gs)].map(({ index }) => path.slice(0, index + 1));

function adopt(lane: Lane, paths: string[]): void {
  if (paths.length === 0) return;
  const stamps = paths.map((path) => [path, pathStamp(lane, path)]);
  lane.note({ ignored: { ...lane.notes.ignored, ...Object.fromEntries(stamps) } });
}

const removeFrom = ({ dir }: Lane, path: string): Promise<void> => unlocking(dir, () => remove(pathIn(dir, path)));

function pathStamp({ dir }: Lane, path: string): string {
  if (isFolder(path)) return existsSync(pathIn(dir, path)) ? 'folder' : 'gone';
  const stat = statIn(dir, path);
  return stat ? `${stat.size} ${stat.ctimeMs}` : 'gone';
}

export const isFolder = (path: string): boolean => path.endsWith('/');

/** Python trusts it by its source's size and whole seconds, so a gate could run an edit that was set aside. */
const isBytecode = (path: string): boolean => /(^|\/)__pycache__\//.test(path);

/** It names those of the user's ignored files that a lane gets, by paths that are text. */
export const INCLUDE_FILE = '.worktreeinclude';

export const hasIncludeFile = ({ root, dir }: Pick<Project, 'root' | 'dir'>): boolean =>
  [root, dir].some((folder) => existsSync(join(folder, INCLUDE_FILE)));

/** Copies in those that the lane does not have as they are, and names them. */
export async function copyIncluded(lane: Lane): Promise<string[]> {
  const { root } = lane.project;
  const [included, earlier] = [await filesToInclude(lane), lane.notes.included ?? []];
  if (included.join() !== earlier.join()) {
    const wanted = new Set([...included, ...(await trackedIn(lane))]);
    for (const path of earlier)
      if (!wanted.has(path) && staysPut(join(lane.dir, path)))
        rmSync(join(lane.dir, path), { recursive: true, force: true });
    lane.note({ included });
  }
  const stale = included.filter((path) => !sameFile(join(root, path), join(lane.dir, path)));
  for (const path of stale) {
    const copy = join(lane.dir, path);
    rmSync(copy, { recursive: true, force: true });
    cpSync(join(root, path), copy, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  }
  return stale;
}

async function filesToInclude(lane: Lane): Promise<string[]> {
  const { root } = lane.project;
  if (!hasIncludeFile(lane.project)) return [];
  const named = ['ls-files', '-z', '--others', '--ignored', `--exclude-per-directory=${INCLUDE_FILE}`];
  const input = await git(root, named);
  // It exits 1 when nothing is ignored.
  const ignored = await askGit(root, ['check-ignore', '-z', '--stdin'], { input, env: NOT_LITERAL });
  const tracked = new Set(await trackedIn(lane));
  const isThere = (path: string) => linkStats(join(root, path));
  return fields(ignored ?? '').filter((path) => !tracked.has(path) && isThere(path) && staysPut(join(lane.dir, path)));
}

const trackedIn = async (lane: Lane): Promise<string[]> => fields(await lane.git(['ls-files', '-z']));

/** Not by size, since a copy is changed where it names the checkout. */
function sameFile(original: string, copy: string): boolean {
  const [a, b] = [original, copy].map((path) => linkStats(path));
  return a !== undefined && b !== undefined && Math.abs(a.mtimeMs - b.mtimeMs) < 2;
}
