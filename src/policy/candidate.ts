import type { Candidate } from '../memory/job.ts';
import { numbered } from './checks.ts';
import type { Work } from './files.ts';
import { isEvaluator } from './profile.ts';

/**
 * Changes a draft. A verdict holds for its candidate, so only a harmless change carries the verdicts along.
 * A writer's own handoff is no verdict, and always goes along.
 */
export function replaceCandidate(work: Work, candidate: Candidate, { harmless }: { harmless: boolean }): void {
  const { job, config } = work;
  for (const handoff of job.handoffs) {
    const carried = harmless || !isEvaluator(config.roles.get(handoff.role));
    if (carried && handoff.holdsFor === job.candidate.tree) handoff.holdsFor = candidate.tree;
  }
  // The Human's yes was to the step needing no change, not to one being made and lost again.
  if (!harmless && candidate.files > 0) job.emptyAccepted = undefined;
  // A gate may have added a check since the new candidate was measured.
  const checks = numbered(work, [...candidate.checks, ...job.candidate.checks.filter(({ inStep }) => inStep)]);
  job.candidate = { ...candidate, checks };
}

export const emptyCandidate = (tree: string, rules: string): Candidate => ({
  tree,
  files: 0,
  added: 0,
  removed: 0,
  rules,
  checks: [],
  flaws: [],
  blast: [],
});

/** Nothing would land, and the Human has not said that the card needs no change. */
export const lacksChange = ({ job, card }: Pick<Work, 'job' | 'card'>): boolean =>
  job.candidate.files === 0 && job.emptyAccepted !== card.digest;
