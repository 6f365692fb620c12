// What the Human has done to the files that a move would write, including what `git status` hides or makes up.

import { rmSync } from 'node:fs';
import type { Project } from '../../base/project.ts';
import { fileAt, statAt } from '../git/byte-names.ts';
import { pathOf } from '../git/index-entries.ts';
import type { Change } from '../git/trees.ts';
import { checkoutStatus } from './checkout.ts';
import { entriesNamed, type IndexEntry, isFlagged } from './flags.ts';
import { storedTheSame, type Tracked, withSameBytes } from './same-content.ts';

export interface Obstacles {
  /** The Human has changed these. */
  changed: Set<string>;
  /** Those of them that `git status` does not show. */
  hidden: Set<string>;
  /** These hold their blob's very bytes, and yet git may take them for changed. */
  misjudged: Tracked[];
  flagged: IndexEntry[];
}

export const changedName = ({ entry }: Change): string => pathOf(entry);

/** Takes the changes as a promise, so that `git status` need not wait for them. */
export async function survey(project: Project, comparing: Promise<Change[]>): Promise<Obstacles> {
  const [changes, status, entries] = await Promise.all([
    comparing,
    checkoutStatus(project),
    comparing.then((each) => entriesNamed(project, each.filter(({ status }) => status !== 'added').map(changedName))),
  ]);
  const flagged = entries.filter(isFlagged);
  // A sparse checkout leaves files out, and a move does not enter a submodule.
  const unseen = flagged.filter(({ name, mode, skipped }) => mode !== '160000' && (!skipped || statAt(project, name)));
  const same = new Set(await withSameBytes(project, unseen));
  const others = unseen.filter((entry) => !same.has(entry));
  const converted = new Set(await storedTheSame(project, others));
  const hidden = others.filter((entry) => !converted.has(entry)).map(({ name }) => name);
  const wanted = new Set(changes.map(changedName));
  return {
    changed: new Set([...status.changed, ...hidden].filter((name) => wanted.has(name))),
    hidden: new Set(hidden),
    misjudged: [...status.unnormalised.filter(({ name }) => wanted.has(name)), ...same],
    flagged,
  };
}

/** Git refuses to overwrite a file that it takes for changed, but writes one that is missing. */
export async function makeWay(project: Project, { misjudged }: Obstacles): Promise<void> {
  // The Human may have saved one since the survey.
  for (const { name } of await withSameBytes(project, misjudged)) rmSync(fileAt(project, name), { force: true });
}
