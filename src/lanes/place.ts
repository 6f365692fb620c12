// Where lanes lie. Servers, globs and bundlers skip a path with a dot folder in it, and scripts break on a space.
import { constants, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { makePrivateFolder } from '../base/files/files.ts';
import { canAccess, inHome, isWithin, realOrFuturePath } from '../base/files/paths.ts';
import type { Project } from '../base/project.ts';

const PLAIN = /^(\/(?!node_modules\b)[A-Za-z0-9_][\w.-]*)+$/;

const sharedPlace = (): string => realOrFuturePath(`/var/tmp/pitwall-${process.getuid?.()}`);

/** Never inside the checkout, where a tool that looks upwards would find the Human's files. */
export function chooseLanesDir({ root, key, evidenceDir }: Pick<Project, 'root' | 'key' | 'evidenceDir'>): string {
  const suits = (place: string) => PLAIN.test(place) && !isWithin(root, place);
  const withLogs = join(evidenceDir, 'work');
  const atHome = join(realOrFuturePath(inHome('pitwall-lanes')), key);
  if (suits(withLogs)) return withLogs;
  return suits(atHome) && canAccess(homedir(), constants.W_OK) ? atHome : join(sharedPlace(), key);
}

export function makeLanesDir({ lanesDir }: Project): void {
  if (dirname(lanesDir) === sharedPlace()) makePrivateFolder(sharedPlace());
  mkdirSync(lanesDir, { recursive: true, mode: 0o700 });
}
