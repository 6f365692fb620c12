// A file's name need not be UTF-8. A `name` here is a path from the top of the repository, one character to a byte.
import { existsSync, lstatSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import type { Project } from '../base/project.ts';
import { zList } from './git.ts';

export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

export const asText = (name: string): string => Buffer.from(name, 'latin1').toString();

export const fileAt = ({ root }: Project, name: string): Buffer => Buffer.from(`${asBytes(root)}/${name}`, 'latin1');

/** Nothing also when a file stands where one of the name's folders would. */
export const statAt = (project: Project, name: string): Stats | undefined =>
  existsSync(fileAt(project, `${dirname(name)}/`))
    ? lstatSync(fileAt(project, name), { throwIfNoEntry: false })
    : undefined;

/** Input for `-z`, of names or of index entries. */
export const zBytes = (items: string[]): Buffer => Buffer.from(zList(items), 'latin1');
