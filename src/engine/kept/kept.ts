// Work that Pitwall keeps under its refs, and what each kind is called.

import { abridged } from '../../base/files/path-lists.ts';
import type { Project } from '../../base/project.ts';
import { redact } from '../../base/secrets/redact.ts';
import { listOf, shortHash } from '../../base/text.ts';
import { asText, git, lines } from '../../lanes/git/git.ts';
import { pathOf } from '../../lanes/git/index-entries.ts';
import { resolveTree } from '../../lanes/git/repository.ts';
import { changesBetween, type FileChange, graft } from '../../lanes/git/trees.ts';
import {
  CANDIDATE,
  commitTree,
  dropKept,
  type KeptWork,
  keepExact,
  keptRef,
  listKept,
  pin,
} from '../../lanes/refs/refs.ts';
import { type Leak, leaksIn, scanChanges, withoutLeaks } from '../../verify/scan.ts';

const SET_ASIDE = 'Set aside';
const SHELVED = 'Shelved';
const STRANDED = 'stranded-';

/** Whose work it is. */
interface Owner {
  step: string;
  attempt: { base: string; racer?: { number: number } };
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
  const subject = `${SHELVED}: the ${workOf(owner)}`;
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

function candidateOf(project: Project, owner: Owner, tree: string): ToKeep {
  const { step, attempt } = owner;
  const name = attempt.racer ? racerName(step, attempt.racer.number) : CANDIDATE;
  return { ref: keptRef(project, step, name), tree, subject: `The ${workOf(owner)}` };
}

const racerName = (step: string, number: number | ''): string => `${step}.racer-${number}`;

const workOf = ({ step, attempt: { racer } }: Owner): string =>
  `work ${racer ? `of racer ${racer.number} ` : ''}on ${step}`;

/** A commit that a changed ref of the user's no longer reaches. */
export async function keepStranded(project: Project, { step, attempt }: Owner, commit: string): Promise<void> {
  const ref = keptRef(project, step, STRANDED + commit.slice(0, 10));
  await pin(project, { ref, commit: await publishableCommit(project, attempt.base, commit) });
}

/** The user's staged version of the memory files, before a landing replaces it. Gives its commit. */
export async function keepStaged(project: Project, owner: Owner, entries: string[]): Promise<string> {
  const { base } = owner.attempt;
  const tree = await graft(
    project,
    base,
    entries.map((entry) => ({ entry })),
  );
  const ref = keptRef(project, owner.step, STRANDED + tree.slice(0, 10));
  const [commit = ''] = await keep(project, owner, {
    ref,
    tree,
    subject: `Your staged ${listOf(entries.map(pathOf).map(asText))}`,
  });
  return commit;
}

/** Shelved work gets a name of its own before another card's work takes the name of its step. Gives the new one. */
export async function retireShelved(project: Project, step: string, commit: string): Promise<string | undefined> {
  const work = (await listKept(project)).find((each) => each.ref === keptRef(project, step, CANDIDATE));
  if (work?.commit !== commit) return undefined;
  return retire(project, work);
}

/** So does that of a step's racers, before it has another race. */
export async function retireRacers(project: Project, step: string): Promise<void> {
  for (const work of await listKept(project))
    if (work.step === step && work.name.startsWith(racerName(step, ''))) await retire(project, work);
}

async function retire(project: Project, work: KeptWork): Promise<string> {
  const { step, commit } = work;
  const name = `${step}.earlier-${shortHash(commit)}`;
  await pin(project, { ref: keptRef(project, step, name), commit });
  await dropKept(project, [work]);
  return name;
}

export const isStranded = ({ name }: KeptWork): boolean => name.startsWith(STRANDED);

export const isShelved = ({ subject }: KeptWork): boolean => subject.startsWith(SHELVED);

/** Even once its card is done. */
export const isUnlanded = (work: KeptWork): boolean =>
  isStranded(work) || isShelved(work) || work.subject.startsWith(SET_ASIDE);

/** What the user calls it. */
export const keptName = ({ step, name }: KeptWork): string => (name === CANDIDATE ? step : name);

const LEFT_OUT = 'Pitwall left this file out, since it holds a secret.\n';

/** A tree as a commit on the base, so that its own changes can be shown or applied later. */
async function publishableTree(project: Project, base: string, tree: string, subject: string): Promise<string> {
  const said = redact(subject);
  const [commit, leaks] = await Promise.all([commitTree(project, tree, base, said), leaksOf(project, base, tree)]);
  if (leaks.length === 0) return commit;
  return commitTree(project, await scrubbed(project, tree, leaks), base, await keepExact(project, commit, said));
}

/** A commit with its history. If any of that adds a secret, the copy is one commit on the base. */
async function publishableCommit(project: Project, base: string, commit: string): Promise<string> {
  if (!(await historyLeaks(project, base, commit))) return commit;
  const [tree, subject] = await Promise.all([resolveTree(project, commit), show(project, commit, '%s')]);
  const copy = await scrubbed(project, tree, await leaksOf(project, base, tree));
  return commitTree(project, copy, base, await keepExact(project, commit, redact(subject)));
}

const leaksOf = async (project: Project, base: string, tree: string, from = base): Promise<Leak[]> =>
  leaksIn(project, base, await changesBetween(project, from, tree));

const show = ({ root }: Project, commit: string, format: string): Promise<string> =>
  git(root, ['log', '-1', '--no-show-signature', `--format=${format}`, commit, '--']);

async function historyLeaks(project: Project, base: string, tip: string): Promise<boolean> {
  const query = ['rev-list', '--parents', tip, '--not', base, '--branches', '--tags', '--remotes', '--'];
  for (const line of lines(await git(project.root, query))) {
    const [commit = '', parent = base] = line.split(' ');
    const message = await show(project, commit, '%B');
    if ((await withoutLeaks(project, base, message)) !== message) return true;
    if ((await leaksOf(project, base, commit, parent)).length > 0) return true;
  }
  return false;
}

async function scrubbed(project: Project, tree: string, leaks: Leak[]): Promise<string> {
  const leakOf = new Map(leaks.map((leak) => [leak.change, leak]));
  const changes: FileChange[] = [];
  for await (const { change, after } of scanChanges(project, [...leakOf.keys()])) {
    const [, mode, blob = '', name = ''] = /^(\d+) (\w+)\t(.*)$/s.exec(change.entry) ?? [];
    const values = [...(leakOf.get(change)?.inText.keys() ?? [])];
    const text = after.text !== undefined && !after.hasNul && values.every((value) => after.text?.includes(value));
    const input = text ? redact(after.text ?? '') : LEFT_OUT;
    const copy = values.length > 0 ? await git(project.root, ['hash-object', '-w', '--stdin'], { input }) : blob;
    const safeName = Buffer.from(redact(Buffer.from(name, 'latin1').toString())).toString('latin1');
    changes.push(
      { ...change, entry: `0 ${'0'.repeat(blob.length)}\t${name}` },
      { ...change, entry: `${mode} ${copy}\t${safeName}` },
    );
  }
  return graft(project, tree, changes);
}
