import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeEvidenceDir, type Project } from '../../base/project.ts';

const markPath = (project: Project): string => join(project.evidenceDir, 'last-look');

/** When the Human last opened a dashboard, or pressed a key in one, on this project, or zero. */
export const readLastLook = (project: Project): number =>
  statSync(markPath(project), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function markLook(project: Project, at: number): void {
  try {
    makeEvidenceDir(project);
    writeFileSync(markPath(project), '');
    utimesSync(markPath(project), new Date(at), new Date(at));
  } catch {
    // On a full or read-only disk the next summary merely starts earlier.
  }
}
