import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digestOf } from '../base/data.ts';
import { UsageError } from '../base/errors.ts';
import { guardFiles } from '../base/files/files.ts';
import { realOrFuturePath } from '../base/files/paths.ts';
import { MEMORY_FOLDER, type Project, userStateDir } from '../base/project.ts';
import { findRepository, type Repository } from '../lanes/git/repository.ts';
import { refuseTrackedLink } from '../lanes/git/tracked-links.ts';
import { chooseLanesDir } from '../lanes/lane.ts';

/** The project whose `.pitwall/` is nearest at or above a folder. */
export async function openProject(cwd: string): Promise<Project> {
  const dir = folderWithMemory(realpathSync(cwd));
  const repository = await findRepository(dir ?? cwd);
  if (!dir)
    throw new UsageError(`There is no ${MEMORY_FOLDER}/ in ${cwd} or above it. Run \`pitwall init\` to make one.`);
  return projectAt(dir, repository);
}

/** Its `.pitwall/` need not be there yet. From now on, no file is reached through a tracked link that leads out. */
export function projectAt(dir: string, repository: Repository): Project {
  guardFiles(refuseTrackedLink);
  refuseTrackedLink(join(dir, MEMORY_FOLDER));
  const memoryDir = realOrFuturePath(join(dir, MEMORY_FOLDER));
  const key = keyOf(memoryDir);
  const place = { ...repository, dir, memoryDir, key, evidenceDir: evidenceDirOf(key) };
  return { ...place, lanesDir: chooseLanesDir(place) };
}

export function keyOf(memoryDir: string): string {
  const name = basename(dirname(memoryDir)).replace(/\W+/g, '-').replace(/^-|-$/g, '').slice(0, 24);
  return `${name || 'project'}-${digestOf(memoryDir).slice(0, 10)}`;
}

export const evidenceDirOf = (key: string): string => join(realOrFuturePath(userStateDir()), key);

export function folderWithMemory(folder: string): string | undefined {
  if (statSync(join(folder, MEMORY_FOLDER), { throwIfNoEntry: false })?.isDirectory()) return folder;
  return dirname(folder) === folder ? undefined : folderWithMemory(dirname(folder));
}
