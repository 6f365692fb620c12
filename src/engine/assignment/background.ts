import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../base/project.ts';
import type { Role } from '../../config/types.ts';
import { patchBetween, recentSubjects } from '../../lanes/history.ts';
import { type Decision, readDecisions } from '../../memory/decisions.ts';
import { cardOf, type Work } from '../../policy/files.ts';
import { isEvaluator } from '../../policy/profile.ts';

/** What an assignment needs from outside the plan and the state. */
export interface Background {
  /** Those about this card first, then the newest. */
  decisions: Decision[];
  /** A long one is left in the run's folder, since some harnesses give a read-only role no git. */
  diff: { text: string } | { file: string };
  subjects: string[];
  /** Conventions, services and the like, as sections. Every kind of assignment has them. */
  surroundings?: string;
}

const MAX_INLINE_DIFF = 24_000;

export async function gatherBackground(
  project: Project,
  { job, plan }: Work,
  role: Role,
  runFolder: string,
): Promise<Background> {
  const writesMessage = !isEvaluator(role) || role.output === 'message';
  const [patch, subjects] = await Promise.all([
    writesMessage ? '' : patchBetween(project, job.base, job.candidate.tree),
    writesMessage ? recentSubjects(project, job.base) : [],
  ]);
  const accepted = readDecisions(project).filter(
    ({ kind, status }) => kind === 'decision' && status.startsWith('accepted'),
  );
  const decisions = [
    ...accepted.filter(({ steps }) => steps.includes(job.id)),
    ...accepted.filter(({ steps }) => !steps.some((id) => cardOf(plan, id))).reverse(),
  ];
  if (patch.length <= MAX_INLINE_DIFF) return { decisions, diff: { text: patch }, subjects };
  const file = join(runFolder, 'change.diff');
  mkdirSync(runFolder, { recursive: true });
  writeFileSync(file, patch);
  return { decisions, diff: { file }, subjects };
}
