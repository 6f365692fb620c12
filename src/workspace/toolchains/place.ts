import { readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import { isWithin, upFrom } from '../../base/files/paths.ts';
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

/** From the project's folder up to the top of the lane. */
export const laneFolders = ({ cwd, dir }: ToolsPlace): string[] => upFrom(cwd).filter((each) => isWithin(dir, each));

/** Changes when a file is saved, or a folder gains or loses a name. */
export const stampOf = (path: string): number | undefined => orUndefined(() => statSync(path).mtimeMs);

/** Each link in a folder, with the path that it names. That may be missing, or another link. */
export function linksIn(folder: string): { name: string; target: string }[] {
  const entries = orUndefined(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  const real = orUndefined(() => realpathSync(folder)) ?? folder;
  return entries.flatMap((entry) => {
    const written = entry.isSymbolicLink() && orUndefined(() => readlinkSync(join(folder, entry.name)));
    return written ? [{ name: entry.name, target: resolve(real, written) }] : [];
  });
}
