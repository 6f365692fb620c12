import type { WorkerResult } from '../base/contract.ts';
import { abridged, byFolder, isAmong } from '../base/files/path-lists.ts';
import type { Project } from '../base/project.ts';
import { the } from '../base/text.ts';
import { leavesWork } from '../config/roles/traits.ts';
import type { Role } from '../config/types.ts';
import { resolveTree } from '../lanes/git/repository.ts';
import { type Change, changesBetween, graft } from '../lanes/git/trees.ts';
import type { Lane } from '../lanes/lane.ts';
import { danglingSubmodules } from '../lanes/submodules.ts';
import type { JobContext, StepContext } from '../policy/context.ts';
import { roleOf } from '../policy/context.ts';
import type { Inspection } from '../policy/events.ts';
import { rulesDigest } from '../policy/gates/results.ts';
import type { Suspect } from '../policy/stages/changed-checks.ts';
import { stageRolesOf } from '../policy/stages/profile.ts';
import type { Run } from '../policy/state/attempt.ts';
import type { Candidate } from '../policy/state/results.ts';
import { checkEvidence } from './evidence.ts';
import { isAgents } from './litter.ts';
import { analyseCandidate, testMatcher } from './measure.ts';
import { splitRenames } from './renames.ts';
import { scopeOf } from './scope.ts';

/** Sorts what a run left in its lane into what may land and what is set aside, and checks its evidence. */
export async function inspect(
  context: JobContext,
  lane: Lane,
  run: Run,
  snapshot: string,
  evidence: WorkerResult['evidence'],
): Promise<Omit<Inspection, 'settings'>> {
  const { job, attempt } = context;
  const { project } = lane;
  const role = roleOf(context, run.role);
  const [start, onto] = [run.on ?? attempt.candidate.tree, attempt.candidate.tree];
  const [changes, whole] = await changesSince(project, start, attempt.base, snapshot);
  const scope = await scopeOf(context, role, lane, pathsOf(changes), whole);
  // Where two wrote one file side by side, the tests that were written apart from the code stand.
  const taken = new Set(
    start === onto || role.writes === 'tests' ? [] : pathsOf(await changesBetween(project, start, onto)),
  );
  const inScope = new Set(pathsOf(changes).filter((path) => scope.allows(path) && !taken.has(path)));
  const mayBeLetIn = (path: string) =>
    leavesWork(role) &&
    !scope.forbids(path) &&
    !taken.has(path) &&
    !(job.kind === 'step' && isAmong(job.scopeRefused, path));
  const written = changes.filter(({ path }) => !scope.isLitter(path) || isAgents(path));
  const renames = await splitRenames(project, [start, snapshot], written, (path) => inScope.has(path));
  const barred = new Set(renames.filter((pair) => !pair.every((path) => inScope.has(path) || mayBeLetIn(path))).flat());
  for (const path of renames.flat()) inScope.delete(path);
  const [allowed, strays] = [
    changes.filter(({ path }) => inScope.has(path)),
    changes.filter(({ path }) => !inScope.has(path)),
  ];
  const asked = strays.filter(({ path }) => mayBeLetIn(path) && !barred.has(path));
  const widerPaths = byFolder(pathsOf(asked));
  const wanted = widerPaths ? asked : [];

  const treeWith = async (kept: Change[]): Promise<string> => {
    if (kept.length === 0) return onto;
    return kept.length === changes.length && start === onto ? snapshot : graft(project, onto, kept);
  };
  const measured = async (kept: Change[], tree: string): Promise<Candidate> =>
    kept.length === 0
      ? attempt.candidate
      : analyseCandidate(project, context, tree, changedTestsOfOthers(context, role, kept));
  const widened = [...allowed, ...wanted];
  const [tree, widerTree] = await Promise.all([treeWith(allowed), wanted.length > 0 ? treeWith(widened) : undefined]);
  const [candidate, widerCandidate, checked] = await Promise.all([
    measured(allowed, tree),
    widerTree === undefined ? undefined : measured(widened, widerTree),
    checkEvidence(context, lane, run, evidence, { candidate: tree, wider: widerTree, setAside: pathsOf(strays) }),
  ]);
  const halves = new Set(renames.flat());
  const needed = wanted.some(({ path }) => halves.has(path));
  const wider = widerCandidate && widerPaths && { paths: widerPaths, candidate: widerCandidate, needed };
  const undone = widerPaths ? [...barred] : [...halves];
  const committedInside = await danglingSubmodules(project, strays);
  const leftOut = [
    { paths: abridged(undone), why: 'a rename of which one half is out of scope', needed: true },
    { paths: abridged(committedInside), why: 'committed inside a submodule', needed: true },
  ];
  return {
    onto,
    candidate,
    wider,
    leftOut: leftOut.filter(({ paths }) => paths.length > 0),
    changed: pathsOf(allowed),
    written: pathsOf(allowed.filter(({ status }) => status !== 'deleted')),
    setAside: pathsOf(strays),
    broken: [...scope.broken].flatMap(([path, rule]) =>
      strays.some((each) => each.path === path) ? { path, rule } : [],
    ),
    tampered: pathsOf(strays.filter(({ status }) => status !== 'added')),
    ...checked,
  };
}

/** The run's own changes, and the step's. For its first run these are one, and git is asked once. */
async function changesSince(
  project: Project,
  start: string,
  base: string,
  snapshot: string,
): Promise<[Change[], Change[]]> {
  if (start === snapshot) return [[], []];
  const from = start === (await resolveTree(project, base)) ? base : start;
  return Promise.all([changesBetween(project, from, snapshot), changesBetween(project, base, snapshot)]);
}

/** Holds the whole change against the scope as it is now. What none of the step's roles may write is taken out. */
export async function rescope(context: StepContext, lane: Lane): Promise<{ candidate: Candidate; setAside: string[] }> {
  const { attempt, card, config } = context;
  const { project } = lane;
  const changes = await changesBetween(project, attempt.base, attempt.candidate.tree);
  const scopes = await Promise.all(
    stageRolesOf(context).map((role) => scopeOf(context, roleOf(context, role), lane, pathsOf(changes), changes)),
  );
  const inScope = new Set(pathsOf(changes).filter((path) => scopes.some((scope) => scope.allows(path))));
  const renames = await splitRenames(project, [attempt.base, attempt.candidate.tree], changes, (path) =>
    inScope.has(path),
  );
  for (const path of renames.flat()) inScope.delete(path);
  const allows = ({ path }: Change) => inScope.has(path);
  const tree = changes.every(allows)
    ? attempt.candidate.tree
    : await graft(project, attempt.base, changes.filter(allows));
  const candidate = { ...(await analyseCandidate(project, context, tree)), rules: rulesDigest(card, config) };
  return { candidate, setAside: abridged(pathsOf(changes.filter((change) => !allows(change)))) };
}

/** A test that another role wrote during this step is as much an existing test as one in the base. */
function changedTestsOfOthers(context: JobContext, role: Role, changes: Change[]): Suspect[] {
  const isTest = testMatcher(context);
  return changes
    .filter(({ path, status }) => status !== 'added' && isTest(path))
    .filter(({ path }) =>
      role.writes === 'tests' ? !isAmong(context.attempt.newTests, path) : isAmong(context.attempt.writtenTests, path),
    )
    .map(({ path, status }) => ({
      path,
      why: `${the(role.title)} ${status === 'deleted' ? 'deleted' : 'changed'} a test that was written in this step`,
      inStep: true,
    }));
}

const pathsOf = (changes: Change[]): string[] => changes.map(({ path }) => path);
