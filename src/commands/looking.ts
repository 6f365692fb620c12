// Commands that only read.

import { union } from '../base/lists.ts';
import type { Project } from '../base/project.ts';
import { roleEdges, rolePart } from '../config/roles/relations.ts';
import { fileOfRole } from '../config/roles/roles.ts';
import type { Role } from '../config/types.ts';
import { findStanding, type Standing } from '../history/standing.ts';
import { buildTrace, type Trace } from '../history/trace.ts';
import { wholeJournal } from '../metrics/journal-so-far.ts';
import { subjectOf } from '../policy/jobs/find-context.ts';
import { findJobId } from '../policy/lookup.ts';
import type { PutQuestion } from '../policy/questions/options.ts';
import { readFiles } from '../project/files.ts';
import type { JournalEntry } from '../project/journal.ts';
import { currentStatus } from '../project/public-status.ts';

export interface Explanation {
  /** Why the plan stands where it does. Absent if one step was asked about. */
  reason?: string;
  steps: { id: string; title: string; standing: Standing }[];
  questions: PutQuestion[];
}

export type RoleFacts = ReturnType<typeof roleFacts>;

/** With no step, it is about all that is in flight. */
export async function explain(project: Project, { step }: { step?: string }): Promise<Explanation> {
  const files = readFiles(project);
  const { reason, questions } = currentStatus(project);
  const only = step ? findJobId(files, step) : undefined;
  const inFlight = [...files.state.jobs, ...files.state.errands].map(({ id }) => id);
  const subjects = (only ? [only] : union(inFlight)).flatMap((id) => {
    const subject = subjectOf(files, id);
    return subject ? { id, title: subject.title } : [];
  });
  const steps = await Promise.all(
    subjects.map(async (each) => ({ ...each, standing: await findStanding(project, files, each.id) })),
  );
  if (!only) return { reason, steps, questions };
  return { steps, questions: questions.filter((question) => question.step === only) };
}

export function traceJob(project: Project, { id: typed }: { id: string }): Trace {
  const entries: JournalEntry[] = [];
  for (const entry of wholeJournal(project)) if (entry.step?.toLowerCase() === typed.toLowerCase()) entries.push(entry);
  // A finished errand, or a card that has been deleted, is known only to the journal.
  const id = entries.at(-1)?.step ?? findJobId(readFiles(project), typed);
  return buildTrace(project, id, entries);
}

/** The JSON that scripts rely on. Fields may be added here, and never changed or taken away. */
export function roleFacts(project: Project, roles: Map<string, Role>, role: Role) {
  const { name, title, version, when, mustProve, kinds, writes, contract } = role;
  const relations = roleEdges(roles).filter(({ from, to }) => from === name || to === name);
  const file = fileOfRole(project.memoryDir, name);
  return { name, title, version, part: rolePart(role), when, mustProve, kinds, writes, relations, contract, file };
}
