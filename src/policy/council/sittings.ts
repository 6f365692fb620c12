// What members' results, and the end of a sitting, do to a draft of the council.

import type { Outcome, WorkerResult } from '../../base/contract.ts';
import { assign } from '../../base/data.ts';
import { listOf, oneLine, plainText } from '../../base/text.ts';
import { addSpent } from '../budget.ts';
import { type JobContext, roleOf } from '../context.ts';
import { askPlanningQuestions, isPlanning, MAX_ROUNDS, questionsFault, questionsIn } from '../errands/planning.ts';
import { proposalFrom } from '../errands/proposal.ts';
import { FAILURE_NAMES } from '../failover/model-failure.ts';
import { noteFault, owesNote } from '../stages/handoff-notes.ts';
import type { Run } from '../state/attempt.ts';
import { type Council, councilSchema, type Draft, type Member, SITTINGS } from '../state/council.ts';
import type { Spent } from '../state/state.ts';
import { isDraftedWhole } from './cast.ts';
import { draftsOf, hasVotesToMeet, labelIn, teamFor } from './members.ts';

export function callCouncil(context: JobContext, role: string): void {
  const members = teamFor(context, role).map((slot) => ({ slot }));
  context.job.council = councilSchema.parse({ role, card: context.subject.digest, at: context.now, members });
}

export function onMemberEnded(context: JobContext, run: Run, outcome: Outcome, spent: Spent, paid: boolean): void {
  const { council } = context.job;
  const member = council?.members[(run.seat ?? 0) - 1];
  if (!council || !member || council.sitting !== run.sitting || council.card !== run.card) return;
  council.runs += 1;
  council.spent = addSpent(council.spent, spent);
  if (outcome.kind === 'interrupted') return;
  const fault =
    outcome.kind === 'result'
      ? hear(context, council, member, { run: run.id, result: outcome.result })
      : causeOf(outcome);
  const outage = outcome.kind === 'failure' ? { resetAt: outcome.failure.resetAt, paid } : undefined;
  // One answer is all that combining gets, since the best draft will do.
  if (council.sitting === 'combine' && !outage)
    assign(council, { sitting: 'over', notCombined: fault && oneLine(fault, 400) });
  else assign(member, { failures: fault ? member.failures + 1 : 0, fault: fault && oneLine(fault, 600), outage });
}

const causeOf = (outcome: Extract<Outcome, { kind: 'failure' | 'no-result' }>): string =>
  outcome.kind === 'failure' ? `${FAILURE_NAMES[outcome.failure.class]}. ${outcome.failure.message}` : outcome.cause;

/** Gives the reason if the result cannot be used. */
function hear(context: JobContext, council: Council, member: Member, given: Draft): string | undefined {
  const { result } = given;
  const why = oneLine(result.summary, 400);
  const labels = draftsOf(council).map(({ label }) => label);
  if (result.verdict === 'block') return `It is blocked: ${result.question ?? why}`;
  if (council.sitting === 'vote') {
    if (result.debate === undefined) return 'Its result has no "debate".';
    member.vote = { debate: result.debate, why };
  } else if (council.sitting === 'critique') {
    const best = labelIn(result.best ?? '');
    if (!labels.includes(best)) return `"best" must be one of ${listOf(labels, 10)}.`;
    member.critique = { best, why, text: plainText(result.report ?? why) };
  } else {
    const fault =
      draftFault(context, council, result) ?? (council.sitting === 'combine' ? unbeaten(labels, result) : undefined);
    if (fault) return fault;
    if (council.sitting === 'draft') member.draft = given;
    else council.combined = given;
  }
  return undefined;
}

function draftFault(context: JobContext, { role, sitting }: Council, result: WorkerResult): string | undefined {
  if (!isPlanning(context)) {
    if (!result.report?.trim()) return 'Its result has no "report".';
    return isDraftedWhole(roleOf(context, role)) && owesNote(context, role)
      ? noteFault(context, role, result)
      : undefined;
  }
  if (questionsIn(result).length === 0) return proposalFrom(context, result).faults.join(' ') || undefined;
  if (sitting !== 'draft' || context.errand.rounds >= MAX_ROUNDS) return 'It asked questions when it was to propose.';
  return questionsFault(result);
}

function unbeaten(labels: string[], { beats = [] }: WorkerResult): string | undefined {
  const beaten = beats.filter(({ criterion }) => /\p{L}/u.test(criterion)).map(({ draft }) => labelIn(draft));
  const left = labels.filter((label) => !beaten.includes(label));
  return left.length > 0 ? `It states no criterion on which it beats ${listOf(left, 10)}.` : undefined;
}

export function endSitting(context: JobContext): void {
  const { council } = context.job;
  if (!council || council.sitting === 'over') return;
  const questions = draftsOf(council).flatMap(({ result }) => questionsIn(result));
  if (isPlanning(context) && questions.length > 0) {
    // The user's answers could change every draft.
    askPlanningQuestions(context, questions);
    for (const member of council.members) member.draft = undefined;
  } else if (council.sitting === 'vote' && !hasVotesToMeet(council)) council.sitting = 'over';
  else council.sitting = SITTINGS[SITTINGS.indexOf(council.sitting) + 1] ?? 'over';
}
