// A link that git tracks is its author's choice, and may point at any file of the user's. An untracked one is their own.

import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { FileError, orUndefined } from '../../base/errors.ts';
import { isWithin, linkStats, upFrom } from '../../base/files/paths.ts';
import { userConfigPath } from '../../base/project.ts';
import { captureSync } from '../../exec/capture.ts';
import { fields, NOT_LITERAL } from './git.ts';

/** Reading the index starts the repository's monitor, which in an archive is any program. */
export const NO_MONITOR = ['-c', 'core.fsmonitor=false'];

const MOST_LINKS = 40;
/** Git writes a link before it writes the index. */
const SETTLED_MS = 10_000;

export function refuseTrackedLink(path: string): void {
  // No project chooses where the user's own settings are.
  const link = isWithin(dirname(userConfigPath()), path) ? undefined : trackedLinkOut(path);
  if (!link) return;
  const cause = `Git tracks this link, and it leads out of the repository, so it is not followed. Remove it or, if it is your own, untrack it with \`git rm --cached\`.`;
  throw new FileError({ file: link, line: 1, cause });
}

/** The tracked link by which a path leaves its repository. Git is asked only about a link that does leave. */
export function trackedLinkOut(path: string): string | undefined {
  const links: { link: string; target: string }[] = [];
  let followed = 0;
  // As the system would, but a target need not exist: writing would make it.
  const follow = (from: string, way: string): string => way.split('/').reduce(enter, isAbsolute(way) ? '/' : from);
  const enter = (folder: string, name: string): string => {
    const link = join(folder, name);
    if (!isLink(link) || ++followed > MOST_LINKS) return link;
    const target = follow(folder, readlinkSync(link));
    links.push({ link, target });
    return target;
  };
  follow('/', resolve(path));
  return links.find(({ link, target }) => {
    const root = upFrom(dirname(link)).find((folder) => existsSync(join(folder, '.git')));
    return root && !isAmongFiles(root, target) && isTracked(root, link);
  })?.link;
}

/** The git directory holds passwords and hooks. Lower case, because macOS takes .GIT for .git. */
const isAmongFiles = (root: string, path: string): boolean =>
  isWithin(root, path) && !relative(root, path).toLowerCase().split('/').includes('.git');

/** Whoever opens a path that cannot be looked at meets the same fault, and explains it. */
const isLink = (path: string): boolean => orUndefined(() => linkStats(path)?.isSymbolicLink()) ?? false;

const knownAsOwn = new Set<string>();

function isTracked(root: string, link: string): boolean {
  const { ctimeMs } = lstatSync(link);
  const stamp = `${link} ${ctimeMs}`;
  if (knownAsOwn.has(stamp)) return false;
  const name = relative(root, link);
  const query = ['-C', root, ...NO_MONITOR, 'ls-files', '--stage', '-z', '--', `:(literal,icase)${name}`];
  const entries = fields(captureSync('git', query, { ...process.env, ...NOT_LITERAL }));
  const tracked = entries.some(
    (entry) => entry.startsWith('120000') && entry.toLowerCase().endsWith(`\t${name.toLowerCase()}`),
  );
  if (!tracked && Date.now() - ctimeMs > SETTLED_MS) knownAsOwn.add(stamp);
  return tracked;
}
