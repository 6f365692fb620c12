import { assign, union } from '../../base/data.ts';
import { isAmong } from '../../base/files/path-lists.ts';
import type { JobContext, StepContext } from '../context.ts';
import { trialResults } from '../gates/results.ts';
import { type Candidate, candidateSchema } from '../state/results.ts';
import { addChecksFromGates, numbered } from './changed-checks.ts';
import { carryObjections } from './objections.ts';
import { isJudge } from './profile.ts';

/**
 * Changes a draft. A verdict holds for its candidate, so only a harmless change carries the verdicts along.
 * A writer's own handoff is no verdict, and always goes along.
 */
export function replaceCandidate(context: JobContext, candidate: Candidate, { harmless }: { harmless: boolean }): void {
  const { attempt, roles } = context;
  for (const handoff of attempt.handoffs) {
    const carried = harmless || !isJudge(roles.get(handoff.role));
    if (carried && handoff.holdsFor === attempt.candidate.tree) handoff.holdsFor = candidate.tree;
  }
  if (harmless) {
    carryObjections(context, candidate.tree);
    attempt.formerTrees = union(attempt.formerTrees, [attempt.candidate.tree]);
  } else if (candidate.tree !== attempt.candidate.tree) assign(attempt, { formerTrees: [], undone: [] });
  // The user's yes was to the step needing no change, not to one being made and lost again.
  if (!harmless && candidate.files > 0) attempt.emptyAccepted = undefined;
  // A gate may have added a check since the new candidate was measured.
  const checks = numbered(context, [...candidate.checks, ...attempt.candidate.checks.filter(({ inStep }) => inStep)]);
  attempt.candidate = { ...candidate, checks };
}

export const emptyCandidate = (tree: string, rules?: string): Candidate => candidateSchema.parse({ tree, rules });

/** Changes a draft. What was set aside becomes part of the candidate, with the results of its trial. */
export function widenScope(context: StepContext): void {
  const { job, attempt } = context;
  const { wider } = attempt;
  if (!wider) return;
  const { tree } = wider.candidate;
  const own = attempt.handoffs.findLast(
    ({ role, holdsFor }) => role === wider.role && holdsFor === attempt.candidate.tree,
  );
  replaceCandidate(context, wider.candidate, { harmless: false });
  // Its author gave its verdict with these changes in place.
  if (own) own.holdsFor = tree;
  for (const proof of own?.evidence ?? []) if (proof.found === 'aside') proof.found = 'diff';
  for (const entry of attempt.setAside) entry.paths = entry.paths.filter((path) => !isAmong(wider.paths, path));
  attempt.setAside = attempt.setAside.filter(({ paths }) => paths.length > 0);
  job.widened = union(job.widened, wider.paths);
  const results = trialResults(attempt, 'scope', tree) ?? [];
  assign(attempt, { trials: { gates: { tree, results } }, wider: undefined, newTests: [] });
  addChecksFromGates(context, results);
}
