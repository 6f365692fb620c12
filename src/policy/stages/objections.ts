// A judge's no stands until the code has changed and been judged again, or the user has overruled it.

import type { Finding } from '../../base/contract.ts';
import { assign, union } from '../../base/data.ts';
import { bullets } from '../../memory/markdown/write.ts';
import type { JobContext, StepContext } from '../context.ts';
import { withoutNoise } from '../gates/results.ts';
import { describeFinding, tidy } from '../runs/reports.ts';
import type { OpenFinding } from '../state/attempt.ts';
import type { Objection } from '../state/job.ts';
import { addNote } from './notes.ts';
import { forgetFailures } from './send-back.ts';
import { handoffDigest, hasBuilderPassed, pendingStages } from './standing.ts';

/** Changes a draft. They take the place of the role's earlier findings. Gives them. */
export function recordFindings({ job, attempt }: JobContext, role: string, given: Finding[]): OpenFinding[] {
  const before = [...attempt.findings, ...job.objections.toReversed().flatMap(({ findings }) => findings)];
  const open = tidy(given).map((each) => {
    const earlier = before.find((other) => isSameRequest(other, each));
    return { ...each, role, repeats: earlier && (earlier.repeats ?? 0) + 1 };
  });
  attempt.findings = [...attempt.findings.filter((each) => each.role !== role), ...open];
  return open;
}

// A fix moves the lines around it.
const NEARBY_LINES = 10;

/** In the same words, or about the same item at the same place. */
function isSameRequest(a: Finding, b: Finding): boolean {
  if (withoutNoise(a.problem) === withoutNoise(b.problem)) return true;
  const [here, there] = [placeOf(a), placeOf(b)];
  const isNear =
    here.line === undefined || there.line === undefined || Math.abs(here.line - there.line) <= NEARBY_LINES;
  const isSameItem =
    a.ids.length + b.ids.length > 0
      ? a.ids.some((id) => b.ids.includes(id))
      : here.line !== undefined && here.line === there.line;
  return isSameItem && here.path === there.path && isNear;
}

function placeOf({ ref = '' }: Finding): { path: string; line?: number } {
  const [, path = '', line] = /^(?:\.\/)?([^\s:#]*)(?:[:#]L?(\d+))?/.exec(ref) ?? [];
  return { path, line: line === undefined ? undefined : Number(line) };
}

/** Changes a draft. `judged` is the tree that the judge saw. */
export function recordObjection({ job, attempt }: JobContext, role: string, judged: string): void {
  const findings = attempt.findings.filter((each) => each.role === role);
  const message = findings.every(({ ref = '' }) => /^\W*commit message\W*$/i.test(ref))
    ? attempt.message.text
    : undefined;
  job.objections.push({ role, trees: union([judged, attempt.candidate.tree], attempt.formerTrees), findings, message });
}

export const objectionsTo = ({ job, attempt }: Pick<JobContext, 'job' | 'attempt'>): Objection[] =>
  job.objections.filter(
    ({ trees, message = attempt.message.text }) =>
      trees.includes(attempt.candidate.tree) && message === attempt.message.text,
  );

/** Changes a draft, before the candidate becomes a tree that answers nothing: its code with more tests, or on a new base. */
export function carryObjections(context: JobContext, tree: string): void {
  for (const objection of objectionsTo(context)) objection.trees = union(objection.trees, [tree]);
}

/** Changes a draft. The user passes this code in the place of each judge who has objected to it, with no new run. */
export function overrule(context: StepContext): void {
  const { job, attempt, card } = context;
  const overruled = objectionsTo(context);
  const roles = union(overruled.map(({ role }) => role));
  if (!hasBuilderPassed(context)) attempt.handoffs = attempt.undone;
  forgetFailures(context);
  attempt.findings = attempt.findings.filter(({ role }) => !roles.includes(role));
  assign(attempt, { undone: [], startOver: false, noteBack: undefined });
  for (const objection of overruled) objection.trees = [];
  for (const { role, proves } of pendingStages(context).filter((stage) => roles.includes(stage.role))) {
    const summary = 'The user overruled its objection.';
    const handoff = {
      run: `${job.id}.${role}.overruled`,
      role,
      summary,
      evidence: proves.map((id) => ({ id, ref: '.pitwall/DECISIONS.md', note: summary, found: 'tree' as const })),
      findings: [],
      builtOn: { card: card.digest, candidate: attempt.candidate.tree, handoff: attempt.handoffs.at(-1)?.digest },
      holdsFor: attempt.candidate.tree,
    };
    attempt.handoffs.push({ ...handoff, digest: handoffDigest(handoff) });
  }
  const problems = union(overruled.flatMap(({ findings }) => findings.map(describeFinding)));
  addNote(job, `These findings are overruled. Do not act on them or raise them again:\n${bullets(problems)}`);
}
