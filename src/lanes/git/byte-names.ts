// A file's name need not be UTF-8. A `name` here is a path from the top of the repository, one character to a byte.
import { existsSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { linkStats } from '../../base/files/paths.ts';
import type { Project } from '../../base/project.ts';
import { zList } from './git.ts';

export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

export const asText = (name: string): string => Buffer.from(name, 'latin1').toString();

/** Has git's output read in this form. */
export const BYTES = { encoding: 'latin1' } as const;

export const pathIn = (folder: string, name: string): Buffer => Buffer.from(`${asBytes(folder)}/${name}`, 'latin1');

export const fileAt = ({ root }: Project, name: string): Buffer => pathIn(root, name);

/** Nothing also when a file stands where one of the name's folders would. */
export const statIn = (folder: string, name: string): Stats | undefined =>
  existsSync(pathIn(folder, `${dirname(name)}/`)) ? linkStats(pathIn(folder, name)) : undefined;

export const statAt = ({ root }: Project, name: string): Stats | undefined => statIn(root, name);

/** Input for `-z`, of names or of index entries. */
export const zBytes = (items: string[]): Buffer => Buffer.from(zList(items), 'latin1');
