// A lane keeps the ignored files that setup made. Those that a worker adds must not sway a gate.
import { cpSync, existsSync, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Project } from '../base/project.ts';
import { askGit, fields, git } from './git.ts';
import type { Lane } from './lane.ts';

const INCLUDE_FILE = '.worktreeinclude';

export const setAsideDir = (project: Project): string => join(project.evidenceDir, 'set-aside');

/** Moves each of the lane's ignored paths that does not belong there to `folder`, and names them. */
export function setAsideIgnored(lane: Lane, ignored: string[], folder: string): string[] {
  const strays = straysAmong(lane, ignored);
  for (const path of strays) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    renameSync(join(lane.dir, path), join(folder, path));
  }
  const known = Object.entries(lane.notes.ignored);
  const intact = known.filter(([path, stamp]) => stampOf(lane, path) === stamp);
  // Something that setup may have made is gone.
  if (intact.length < known.length) lane.note({ ignored: Object.fromEntries(intact), setup: undefined });
  return strays;
}

/** After setup, all that it left belongs in the lane. */
export async function adoptSetupOutput(lane: Lane): Promise<void> {
  const untracked = fields(
    await lane.git(['ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory']),
  );
  // Such as node_modules in a project that has no .gitignore yet.
  for (const path of untracked.filter(isFolder)) writeFileSync(join(lane.dir, path, '.gitignore'), '*\n');
  adopt(lane, await straysIn(lane));
}

/** After gates, their ignored folders stay as caches, and their ignored files go. */
export async function dropGateOutput(lane: Lane): Promise<void> {
  const strays = await straysIn(lane);
  const kept = strays.filter(isFolder);
  for (const path of strays.filter((stray) => !kept.includes(stray)))
    rmSync(join(lane.dir, path), { recursive: true, force: true });
  adopt(lane, kept);
}

/** Copies in the Human's ignored files that `.worktreeinclude` names, unless the lane has them as they are. */
export async function copyIncluded(lane: Lane): Promise<void> {
  const { root } = lane.project;
  const [included, earlier] = [await filesToInclude(lane), lane.notes.included ?? []];
  if (included.join() !== earlier.join()) {
    const wanted = new Set([...included, ...(await trackedIn(lane))]);
    for (const path of earlier) if (!wanted.has(path)) rmSync(join(lane.dir, path), { recursive: true, force: true });
    lane.note({ included });
  }
  const stale = included.filter((path) => !sameFile(join(root, path), join(lane.dir, path)));
  for (const path of stale) {
    rmSync(join(lane.dir, path), { recursive: true, force: true });
    cpSync(join(root, path), join(lane.dir, path), {
      recursive: true,
      preserveTimestamps: true,
      verbatimSymlinks: true,
    });
  }
  if (stale.length > 0) adopt(lane, await straysIn(lane));
}

async function filesToInclude(lane: Lane): Promise<string[]> {
  const { root, dir } = lane.project;
  if (![root, dir].some((folder) => existsSync(join(folder, INCLUDE_FILE)))) return [];
  const named = ['ls-files', '-z', '--others', '--ignored', `--exclude-per-directory=${INCLUDE_FILE}`];
  // check-ignore takes no literal pathspecs, and exits 1 when nothing is ignored.
  const ignored = await askGit(root, ['check-ignore', '-z', '--stdin'], {
    input: await git(root, named),
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  const tracked = new Set(await trackedIn(lane));
  return fields(ignored ?? '').filter((path) => !tracked.has(path));
}

const trackedIn = async (lane: Lane): Promise<string[]> => fields(await lane.git(['ls-files', '-z']));

function sameFile(original: string, copy: string): boolean {
  const [a, b] = [original, copy].map((path) => lstatSync(path, { throwIfNoEntry: false }));
  return a !== undefined && b !== undefined && a.size === b.size && Math.abs(a.mtimeMs - b.mtimeMs) < 2;
}

const straysIn = async (lane: Lane): Promise<string[]> => straysAmong(lane, await lane.ignoredPaths());

/** Bytecode is not named but deleted on sight. */
function straysAmong(lane: Lane, all: string[]): string[] {
  for (const path of all.filter(isBytecode)) rmSync(join(lane.dir, path), { recursive: true, force: true });
  const listed = all.filter((path) => !isBytecode(path));
  const { ignored } = lane.notes;
  const known = Object.keys(ignored);
  const folders = [...listed, ...known].filter(isFolder);
  const insideFolder = (path: string) => folders.some((folder) => path !== folder && path.startsWith(folder));
  const holdsKnown = (path: string) => isFolder(path) && known.some((other) => other.startsWith(path));
  return listed.filter((path) => ignored[path] !== stampOf(lane, path) && !insideFolder(path) && !holdsKnown(path));
}

function adopt(lane: Lane, paths: string[]): void {
  if (paths.length === 0) return;
  const stamps = paths.map((path) => [path, stampOf(lane, path)]);
  lane.note({ ignored: { ...lane.notes.ignored, ...Object.fromEntries(stamps) } });
}

/** The inside of a folder is not policed. */
function stampOf(lane: Lane, path: string): string {
  const full = join(lane.dir, path);
  if (isFolder(path)) return existsSync(full) ? 'folder' : 'gone';
  const stat = existsSync(dirname(full)) ? lstatSync(full, { throwIfNoEntry: false }) : undefined;
  return stat ? `${stat.size} ${stat.ctimeMs}` : 'gone';
}

const isFolder = (path: string): boolean => path.endsWith('/');

/** Python trusts it by its source's size and whole seconds, so a gate could run an edit that was set aside. */
const isBytecode = (path: string): boolean => /(^|\/)__pycache__\//.test(path);
