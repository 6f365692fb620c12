// Logs and screenshots that a worker saves as evidence. They are written in its lane, and kept with its run.
import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readJson, writeJson } from '../../base/files/evidence-files.ts';
import { linkStats } from '../../base/files/paths.ts';
import { redactFile } from '../../base/secrets/redact.ts';
import { runFiles } from './run-files.ts';

/** In the worker's own folder, since a harness's sandbox lets it write nowhere else. */
export const ARTIFACTS_FOLDER = '.pitwall-artifacts';
export const MAX_ARTIFACT_MB = 20;

const MB = 1024 * 1024;
const MAX_RUN_MB = 100;
const MAX_FILES = 200;
const IGNORE = '.gitignore';

export interface Artifacts {
  /** Paths inside the folder. */
  kept: string[];
  refused: { name: string; why: string }[];
}

export const artifactPath = (runFolder: string, name: string): string => join(runFiles(runFolder).artifacts, name);

export const readArtifacts = (runFolder: string): Artifacts =>
  readJson<Artifacts>(runFiles(runFolder).artifactList) ?? { kept: [], refused: [] };

/** Makes the folder, hidden from git. A link in its place is never followed. */
export function openArtifacts(cwd: string): string {
  const folder = join(cwd, ARTIFACTS_FOLDER);
  if (!linkStats(folder)?.isDirectory()) rmSync(folder, { force: true });
  mkdirSync(folder, { recursive: true });
  rmSync(join(folder, IGNORE), { recursive: true, force: true });
  writeFileSync(join(folder, IGNORE), '*\n');
  return folder;
}

/**
 * Moves a finished run's artifacts to its folder; `cited` says which go first. It may be cut off and called again. What
 * is refused stays hidden in the lane, and is set aside with the other ignored files.
 */
export async function collectArtifacts(
  runFolder: string,
  cwd: string,
  cited: (name: string) => boolean,
): Promise<void> {
  if (!linkStats(join(cwd, ARTIFACTS_FOLDER))) return;
  const folder = openArtifacts(cwd);
  const { artifactList } = runFiles(runFolder);
  if (!existsSync(artifactList)) {
    const names = filesBelow(folder).filter((name) => name !== IGNORE);
    const artifacts = sortOut(folder, [...names.filter(cited), ...names.filter((name) => !cited(name))]);
    for (const name of artifacts.kept) {
      const copy = artifactPath(runFolder, name);
      mkdirSync(dirname(copy), { recursive: true });
      rmSync(copy, { force: true });
      // A copy, since the redaction would reach through a hard link.
      await pipeline(createReadStream(join(folder, name)), createWriteStream(copy));
      await redactFile(copy);
    }
    writeJson(artifactList, artifacts);
  }
  const { kept, refused } = readArtifacts(runFolder);
  const done = refused.length > 0 ? kept.map((name) => join(folder, name)) : [folder];
  for (const path of done) rmSync(path, { recursive: true, force: true });
}

function sortOut(folder: string, names: string[]): Artifacts {
  const { kept, refused }: Artifacts = { kept: [], refused: [] };
  let room = MAX_RUN_MB * MB;
  for (const name of names) {
    const stat = linkStats(join(folder, name));
    const size = stat?.size ?? 0;
    const why =
      (stat?.isSymbolicLink() && 'is a link') ||
      (!stat?.isFile() && 'is no ordinary file') ||
      (size > MAX_ARTIFACT_MB * MB && `is over ${MAX_ARTIFACT_MB} MB`) ||
      ((size > room || kept.length === MAX_FILES) && `is past a run's limit of ${MAX_FILES} files or ${MAX_RUN_MB} MB`);
    if (!why) {
      kept.push(name);
      room -= size;
    } else if (refused.length < MAX_FILES) refused.push({ name, why });
  }
  return { kept, refused };
}

/** Node's own recursive listing follows links to folders. */
const filesBelow = (folder: string, within = ''): string[] =>
  readdirSync(join(folder, within), { withFileTypes: true }).flatMap((entry) => {
    const name = posix.join(within, entry.name);
    return entry.isDirectory() ? filesBelow(folder, name) : name;
  });
