// Work that Pitwall keeps under its refs, and what each kind is called.
import { abridged } from '../../base/files/path-lists.ts';
import type { Project } from '../../base/project.ts';
import { listOf } from '../../base/text.ts';
import { CANDIDATE, type KeptWork, keptRef, pin } from '../../lanes/refs/refs.ts';
import { publishableCommit, publishableTree } from './publishable.ts';

const SET_ASIDE = 'Set aside';
const SHELVED = 'Shelved';
const STRANDED = 'stranded-';

/** Whose work it is. */
interface Owner {
  step: string;
  attempt: { base: string; number?: number };
}

interface ToKeep {
  ref: string;
  tree: string;
  subject: string;
}

interface Left {
  run: string;
  tree: string;
  setAside: string[];
}

export async function keepCandidate(project: Project, owner: Owner, tree: string): Promise<void> {
  await keep(project, owner, candidateOf(project, owner, tree));
}

/** The work of an attempt that ends without landing. It stays marked so until a later job takes it up. Gives its commit. */
export async function keepShelved(project: Project, owner: Owner, tree: string): Promise<string | undefined> {
  const subject = `${SHELVED}: the work on ${owner.step}`;
  const [commit] = await keep(project, owner, { ...candidateOf(project, owner, tree), subject });
  return commit;
}

/** All that a run left, whether or not it may land, and the candidate if that changes with it. */
export async function keepSnapshot(project: Project, owner: Owner, left: Left, candidate?: string): Promise<void> {
  const { run, tree, setAside } = left;
  const subject = setAside.length > 0 ? `${SET_ASIDE}: ${listOf(abridged(setAside))}` : 'As a run left it';
  const also = candidate ? [candidateOf(project, owner, candidate)] : [];
  await keep(project, owner, { ref: keptRef(project, owner.step, run), tree, subject }, ...also);
}

/** Gives the commits. */
async function keep(project: Project, { attempt: { base } }: Owner, ...works: ToKeep[]): Promise<string[]> {
  const pins = await Promise.all(
    works.map(async ({ ref, tree, subject }) => ({ ref, commit: await publishableTree(project, base, tree, subject) })),
  );
  await pin(project, ...pins);
  return pins.map(({ commit }) => commit);
}

const candidateOf = (project: Project, { step, attempt: { number = 1 } }: Owner, tree: string): ToKeep => ({
  ref: keptRef(project, step, number === 1 ? CANDIDATE : `${step}.attempt-${number}`),
  tree,
  subject: `The work on ${step}`,
});

/** A commit that a changed ref of the Human's no longer reaches. */
export async function keepStranded(project: Project, { step, attempt }: Owner, commit: string): Promise<void> {
  const ref = keptRef(project, step, STRANDED + commit.slice(0, 10));
  await pin(project, { ref, commit: await publishableCommit(project, attempt.base, commit) });
}

export const isStranded = ({ name }: KeptWork): boolean => name.startsWith(STRANDED);

export const isShelved = ({ subject }: KeptWork): boolean => subject.startsWith(SHELVED);

/** Even once its card is done. */
export const isUnlanded = (work: KeptWork): boolean =>
  isStranded(work) || isShelved(work) || work.subject.startsWith(SET_ASIDE);

/** What the Human calls it. */
export const keptName = ({ step, name }: KeptWork): string => (name === CANDIDATE ? step : name);
