import type { Project } from '../base/project.ts';
import { oneLine } from '../base/text.ts';
import { DEFAULT_TESTS } from '../config/defaults.ts';
import { secretsIn } from '../exec/secrets.ts';
import { danglingSubmodules } from '../lanes/submodules.ts';
import { type Change, changesBetween, readFromTree } from '../lanes/trees.ts';
import type { Candidate, Check } from '../memory/job.ts';
import { union, type Work } from '../policy/files.ts';
import { gatesToLand } from '../policy/gates.ts';
import { blastRadius } from './blast.ts';
import { reachOf } from './gate-reach.ts';
import { type Matcher, matcherOf } from './paths.ts';
import { type Sides, whyWeakened } from './weakened.ts';

export type Suspect = Omit<Check, 'id'>;

/** All that Main reads from a tree's diff against the base. `suspects` are checks that this diff cannot show. */
export async function measure(
  project: Project,
  work: Work,
  tree: string,
  suspects: Suspect[] = [],
): Promise<Candidate> {
  const { job, card, config } = work;
  const changes = await changesBetween(project, job.base, tree);
  // Git counts no lines in a binary file.
  const texts = changes.filter((change) => change.addedLines + change.removedLines > 0);
  const textsIn = (side: string, absent: Change['status']) =>
    readFromTree(
      project,
      side,
      texts.filter(({ status }) => status !== absent).map(({ path }) => path),
    );
  const [dangling, before, after, reach] = await Promise.all([
    danglingSubmodules(project, changes),
    textsIn(job.base, 'added'),
    textsIn(tree, 'deleted'),
    reachOf([...gatesToLand(card, config), config.setup ?? ''], (paths) => readFromTree(project, job.base, paths)),
  ]);
  const sidesOf = ({ path }: Change): Sides => ({ before: before.get(path) ?? '', after: after.get(path) ?? '' });
  const isTest = testMatcher(work);
  const found = changes.flatMap((change) => {
    const why = whyWeakened(change, sidesOf(change), reach, isTest);
    return why ? { path: change.path, why, inStep: false } : [];
  });
  return {
    tree,
    files: changes.length,
    added: changes.reduce((sum, change) => sum + change.addedLines, 0),
    removed: changes.reduce((sum, change) => sum + change.removedLines, 0),
    // Only `rescope` holds the whole change against the scope.
    rules: job.candidate.rules,
    checks: numbered(work, [...found, ...suspects, ...job.candidate.checks.filter(({ inStep }) => inStep)]),
    flaws: [
      ...dangling.map((path) => `${oneLine(path)} points at a commit that the Human's copy of that submodule lacks`),
      ...changes.flatMap((change) => flawsIn(work, change.path, sidesOf(change))),
    ].slice(0, 20),
    blast: blastRadius(changes.map(({ path }) => path)),
  };
}

/** Narrowing what a Tester may write does not make the other tests fair game. */
export const testMatcher = ({ config }: Work): Matcher => matcherOf(union(config.tests, DEFAULT_TESTS));

/** A file keeps its ID for as long as it is in doubt. */
function numbered({ job, card }: Work, suspects: Suspect[]): Check[] {
  const earlier = new Map(job.candidate.checks.map(({ path, id }) => [path, id]));
  let last = Math.max(0, ...[...earlier.values()].map((id) => Number(id.slice(id.lastIndexOf('M') + 1))));
  const checks = new Map<string, Check>();
  for (const { path, why, inStep } of suspects) {
    const first = checks.get(path) ?? { id: earlier.get(path) ?? `${card.id}.M${++last}`, path, why, inStep };
    checks.set(path, { ...first, inStep: first.inStep || inStep });
  }
  return [...checks.values()];
}

function flawsIn({ job }: Work, path: string, { before, after }: Sides): string[] {
  const known = secretsIn(before);
  const leaks = secretsIn(after).filter((name) => !known.includes(name));
  const unresolved = job.conflicts.length > 0 && markersIn(after) > markersIn(before);
  const flaws = [
    ...leaks.map((name) => `holds the value of the secret ${name}`),
    ...(unresolved ? ['still holds conflict markers'] : []),
  ];
  return flaws.map((flaw) => `${oneLine(path)} ${flaw}`);
}

const markersIn = (text: string): number => text.match(/^(<{7,}|>{7,}) /gm)?.length ?? 0;
