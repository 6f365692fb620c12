// What Pitwall holds on disk for each project. It is found by listing Pitwall's own folders, never through a link or by
// a path that a file names.

import { basename, dirname, join, resolve } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import { readJson } from '../../base/files/evidence-files.ts';
import { namesIn, readIfThere } from '../../base/files/files.ts';
import { linkStats, realOrFuturePath } from '../../base/files/paths.ts';
import { MEMORY_FOLDER, type Project, userStateDir } from '../../base/project.ts';
import { lanePlaces, lanesWithLogs } from '../../lanes/lane.ts';
import { ANY_LANE, WORKERS_LANE } from '../../lanes/names.ts';
import { isPlainFolder } from '../../lanes/own-git.ts';
import { type Owner, readOwner } from '../../lanes/owner.ts';
import { journalPath } from '../../project/journal.ts';
import { evidenceDirOf, keyOf } from '../../project/open.ts';

/** What is kept or freed as one. `trash` is what a cleaning that was cut short has left. */
export interface Part {
  kind: 'lane' | 'proof' | 'caches' | 'trash';
  name: string;
  folders: string[];
  usedAt: number;
}

export interface Holding {
  key: string;
  evidenceDir: string;
  /** The folders that hold its lanes. */
  lanesDirs: string[];
  /** As it was when it last ran. It may be gone. */
  project?: Project;
  parts: Part[];
}

export const TRASH = 'freed';

const KEY = /^[\w-]+-[0-9a-f]{10}$/;

export function findHoldings(): Holding[] {
  const { usual, all } = lanePlaces();
  const keys = new Set(
    [realOrFuturePath(userStateDir()), ...usual]
      .flatMap((place) => foldersIn(place, KEY))
      .map((path) => basename(path)),
  );
  const places = [...keys].sort().map((key) => {
    const evidenceDir = evidenceDirOf(key);
    const lanesDirs = [lanesWithLogs(evidenceDir), ...all.map((place) => join(place, key))].filter(isOwnFolder);
    return { key, evidenceDir, lanesDirs };
  });
  // A project that has moved goes on with the lanes of its old key, until each is next reset.
  const takenOver = new Map(
    places.flatMap(({ key, evidenceDir }) => notedLanes(evidenceDir).map((lane) => [lane, key])),
  );
  const lanes = places.flatMap(({ key, evidenceDir, lanesDirs }) =>
    [...lanesDirs, join(evidenceDir, 'lanes')]
      .flatMap((folder) => foldersIn(folder, ANY_LANE))
      .map((folder) => ({ folder, key: takenOver.get(folder) ?? key })),
  );
  return places.map((place) => {
    const folders = lanes.filter(({ key }) => key === place.key).map(({ folder }) => folder);
    const holding = { ...place, project: projectOf(place, folders) };
    return { ...holding, parts: [...lanesAmong(folders), ...otherParts(holding)] };
  });
}

/** A lane's files and Main's notes on it are in two folders of its name. */
function lanesAmong(all: string[]): Part[] {
  return [...new Set(all.map((folder) => basename(folder)))].sort().map((name) => {
    const folders = all.filter((folder) => basename(folder) === name);
    return { kind: WORKERS_LANE.test(name) ? 'lane' : 'proof', name, folders, usedAt: lastChange(folders) };
  });
}

function otherParts({ evidenceDir, lanesDirs }: Omit<Holding, 'parts'>): Part[] {
  const caches = [join(evidenceDir, 'caches')].filter(isOwnFolder);
  const trash = [evidenceDir, ...lanesDirs].flatMap((folder) => foldersIn(join(folder, TRASH), /./));
  const parts: Part[] = [
    { kind: 'caches', name: 'caches', folders: caches, usedAt: lastChange([...caches, journalPath({ evidenceDir })]) },
    { kind: 'trash', name: TRASH, folders: trash, usedAt: 0 },
  ];
  return parts.filter(({ folders }) => folders.length > 0);
}

function projectOf({ key, evidenceDir, lanesDirs }: Omit<Holding, 'parts'>, lanes: string[]): Project | undefined {
  const noted = [evidenceDir, ...lanesDirs].map((folder) => orUndefined(() => readOwner(folder)));
  const isIts = (owner?: Pick<Owner, 'memoryDir'>) => owner !== undefined && keyOf(owner.memoryDir) === key;
  const owner = noted.find(isIts) ?? lanes.flatMap(lendersOf).find(isIts);
  return owner && { ...owner, key, evidenceDir, lanesDir: lanesDirs[0] ?? lanesWithLogs(evidenceDir) };
}

/** Where no owner is noted, a lane's git directory still names the repository that it borrows from. */
function lendersOf(lane: string): Omit<Owner, 'evidenceDir'>[] {
  return foldersIn(lane, /./).flatMap((files) => {
    const said = ['.git/objects/info/alternates', '.git']
      .map((name) => join(files, name))
      .find((path) => orUndefined(() => linkStats(path)?.isFile()));
    const root =
      said &&
      /^(?:gitdir: )?(\/.*)\/\.git\/(objects|worktrees\/.*)$/m.exec(orUndefined(() => readIfThere(said)) ?? '')?.[1];
    return root
      ? { dir: root, root, prefix: '', memoryDir: join(root, MEMORY_FOLDER), commonDir: join(root, '.git') }
      : [];
  });
}

const notedLanes = (evidenceDir: string): string[] =>
  foldersIn(join(evidenceDir, 'lanes'), ANY_LANE).flatMap(
    (home) =>
      orUndefined(() =>
        dirname(resolve(home, readJson<{ files?: string }>(join(home, 'notes.json'))?.files ?? 'none')),
      ) ?? [],
  );

const lastChange = (paths: string[]): number => Math.max(...paths.map((path) => linkStats(path)?.mtimeMs ?? 0));

function foldersIn(folder: string, named: RegExp): string[] {
  const names = (isPlainFolder(folder) && orUndefined(() => namesIn(folder))) || [];
  return names
    .filter((name) => named.test(name))
    .map((name) => join(folder, name))
    .filter(isPlainFolder);
}

/** One of the places is open to every user. */
export const isOwnFolder = (path: string): boolean =>
  isPlainFolder(path) && linkStats(path)?.uid === process.getuid?.();
