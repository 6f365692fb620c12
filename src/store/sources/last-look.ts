import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../base/project.ts';

const markPath = (project: Project): string => join(project.evidenceDir, 'last-look');

/** When the Human last used a dashboard on this project, or zero. */
export const readLastLook = (project: Project): number =>
  statSync(markPath(project), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function markLook(project: Project): void {
  try {
    mkdirSync(project.evidenceDir, { recursive: true, mode: 0o700 });
    writeFileSync(markPath(project), '');
  } catch {
    // On a full or read-only disk the next summary merely starts earlier.
  }
}
