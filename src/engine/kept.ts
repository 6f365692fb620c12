// Work that Pitwall keeps under its refs, and what each kind is called.
import { abridged } from '../base/path-lists.ts';
import type { Project } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { CANDIDATE, type KeptWork, keptRef, pin } from '../lanes/refs.ts';
import type { Job } from '../memory/job.ts';
import { publishableCommit, publishableTree } from './publishable.ts';

const SET_ASIDE = 'Set aside';
const SHELVED = 'Shelved';
const STRANDED = 'stranded-';

type Step = Pick<Job, 'id' | 'base'>;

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

export async function keepCandidate(project: Project, { id, base }: Step, tree: string): Promise<void> {
  await keep(project, base, candidateOf(project, id, tree));
}

/** The work of a job that ends without landing. It stays marked so until a later job takes it up. Gives its commit. */
export async function keepShelved(project: Project, { id, base }: Step, tree: string): Promise<string | undefined> {
  return (
    await keep(project, base, { ...candidateOf(project, id, tree), subject: `${SHELVED}: the work on ${id}` })
  )[0];
}

/** All that a run left, whether or not it may land, and the candidate if that changes with it. */
export async function keepSnapshot(
  project: Project,
  { id, base }: Step,
  { run, tree, setAside }: Left,
  candidate?: string,
): Promise<void> {
  const subject = setAside.length > 0 ? `${SET_ASIDE}: ${listOf(abridged(setAside))}` : 'As a run left it';
  const also = candidate ? [candidateOf(project, id, candidate)] : [];
  await keep(project, base, { ref: keptRef(project, id, run), tree, subject }, ...also);
}

/** Gives the commits. */
async function keep(project: Project, base: string, ...works: ToKeep[]): Promise<string[]> {
  const pins = await Promise.all(
    works.map(async ({ ref, tree, subject }) => ({ ref, commit: await publishableTree(project, base, tree, subject) })),
  );
  await pin(project, ...pins);
  return pins.map(({ commit }) => commit);
}

const candidateOf = (project: Project, id: string, tree: string): ToKeep => ({
  ref: keptRef(project, id, CANDIDATE),
  tree,
  subject: `The work on ${id}`,
});

/** A commit that a changed ref of the Human's no longer reaches. */
export async function keepStranded(project: Project, { id, base }: Step, commit: string): Promise<void> {
  const ref = keptRef(project, id, STRANDED + commit.slice(0, 10));
  await pin(project, { ref, commit: await publishableCommit(project, base, commit) });
}

export const isStranded = ({ name }: KeptWork): boolean => name.startsWith(STRANDED);

export const isShelved = ({ subject }: KeptWork): boolean => subject.startsWith(SHELVED);

/** Even once its card is done. */
export const isUnlanded = (work: KeptWork): boolean =>
  isStranded(work) || isShelved(work) || work.subject.startsWith(SET_ASIDE);

/** What the Human calls it. */
export const keptName = ({ step, name }: KeptWork): string => (name === CANDIDATE ? step : name);
