// Where lanes lie. Servers, globs and bundlers skip a path with a dot folder in it, and scripts break on a space.
import { accessSync, constants, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { makePrivateFolder } from '../base/files.ts';
import { isWithin, realOrFuturePath } from '../base/paths.ts';
import type { Project } from '../base/project.ts';

const PLAIN = /^(\/(?!node_modules\b)[A-Za-z0-9_][\w.-]*)+$/;

const sharedPlace = (): string => realOrFuturePath(`/var/tmp/pitwall-${process.getuid?.()}`);

/** Never inside the checkout, where a tool that looks upwards would find the Human's files. */
export function lanesDirOf({ root, key, evidenceDir }: Pick<Project, 'root' | 'key' | 'evidenceDir'>): string {
  const suits = (place: string) => PLAIN.test(place) && !isWithin(root, place);
  const [withLogs, atHome] = [join(evidenceDir, 'work'), join(realOrFuturePath(join(homedir(), 'pitwall-lanes')), key)];
  if (suits(withLogs)) return withLogs;
  return suits(atHome) && isWritable(homedir()) ? atHome : join(sharedPlace(), key);
}

export function makeLanesDir({ lanesDir }: Project): void {
  if (dirname(lanesDir) === sharedPlace()) makePrivateFolder(sharedPlace());
  mkdirSync(lanesDir, { recursive: true, mode: 0o700 });
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
