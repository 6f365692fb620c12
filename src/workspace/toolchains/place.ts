import { statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute } from 'node:path';
import { isWithin } from '../../base/files/paths.ts';
import type { LaneEnvironment } from '../../exec/environment.ts';

export interface ToolsPlace {
  checkout: string;
  /** The top of the lane. */
  dir: string;
  /** The project's folder in the lane. */
  cwd: string;
  /** Outside the tree, for the lane's own tools. It may be deleted between commands. */
  folder: string;
  tracksPython: boolean;
}

export type Tools = Pick<LaneEnvironment, 'variables' | 'programs'>;

/** The user's `PATH`. A relative entry already follows a command into the lane. */
export const pathEntries = (): string[] => [...new Set(process.env.PATH?.split(delimiter).filter(isAbsolute))];

/** The folder and all that hold it, nearest first. */
export const upFrom = (folder: string): string[] =>
  folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))];

/** From the project's folder up to the top of the lane. */
export const laneFolders = ({ cwd, dir }: ToolsPlace): string[] => upFrom(cwd).filter((each) => isWithin(dir, each));

/** Changes when a file is saved, or a folder gains or loses a name. */
export const stampOf = (path: string): number | undefined => ifReadable(() => statSync(path).mtimeMs);

/** What Pitwall may not read in the user's folders, a command in the lane cannot use either. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
