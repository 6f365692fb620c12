import type { Project } from '../base/project.ts';
import type { Role } from '../config/types.ts';
import { recentSubjects, wholePatch } from '../lanes/git/history.ts';
import type { JobContext } from '../policy/context.ts';
import { isJudge } from '../policy/stages/profile.ts';
import type { Run } from '../policy/state/attempt.ts';
import { attach } from './attach.ts';
import { councilPart } from './council.ts';
import { decisionsFor } from './decisions.ts';
import { errandMatter } from './errand.ts';

/** What an assignment needs from outside the plan and the state, as Markdown. */
export interface Background {
  decisions: string;
  diff: string;
  subjects: string[];
  /** What an errand is about. */
  matter?: string;
  /** What a member of a council is shown. */
  council?: string;
  /** Conventions, services and the like, as sections. A vote and a triage go without them. */
  surroundings?: string;
}

export async function gatherBackground(
  project: Project,
  context: JobContext,
  role: Role,
  runFolder: string,
  run: Pick<Run, 'seat' | 'sitting'>,
): Promise<Background> {
  const { attempt, errand } = context;
  const showsDiff = (isJudge(role) && role.output !== 'message') || errand?.about;
  const [patch, subjects] = await Promise.all([
    showsDiff ? wholePatch(project, attempt.base, attempt.candidate.tree) : '',
    showsDiff ? [] : recentSubjects(project, attempt.base),
  ]);
  const diff = attach(runFolder, 'change.diff', patch);
  return {
    // The conversation is given the whole file.
    decisions: role.output === 'talk' ? '' : decisionsFor(project, context, runFolder),
    diff,
    subjects,
    council: councilPart(context, run, runFolder),
    matter: context.kind === 'errand' ? await errandMatter(project, context, runFolder, diff) : undefined,
  };
}
