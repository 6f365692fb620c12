// With reftable, refs are rows in a stack of tables, and one lock guards them all.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../base/files/files.ts';
import type { Project } from '../../base/project.ts';

export const tablesFolder = (gitDir: string): string => join(gitDir, 'reftable');

export const usesReftable = ({ commonDir }: Project): boolean => existsSync(tablesFolder(commonDir));

/** The lock on the list of tables, and those on tables that are being merged. */
export const reftableLocks = (gitDir: string): string[] =>
  namesIn(tablesFolder(gitDir))
    .filter((name) => name.endsWith('.lock'))
    .map((name) => join(tablesFolder(gitDir), name));
