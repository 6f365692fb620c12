// Planning: the planner's questions, its proposal, and the Human's yes to scope and to design.

import type { WorkerResult } from '../../base/contract.ts';
import { UsageError } from '../../base/errors.ts';
import { assign } from '../../base/record.ts';
import { oneLine, plural, The } from '../../base/text.ts';
import type { Role } from '../../config/types.ts';
import type { Errand } from '../../memory/errands.ts';
import type { Question } from '../../memory/question.ts';
import { asking, type Move } from '../actions.ts';
import { partOf } from '../cast.ts';
import { councilMove } from '../council/move.ts';
import { forget } from '../ending.ts';
import { cardInAnyCase, type Files, titleOf, union, type Work } from '../files.ts';
import { ask } from '../questions.ts';
import type { Given } from '../verdict.ts';
import { launchPart } from './launch-part.ts';
import { decisionsIn, proposalFaults, proposalFrom, readCards } from './proposal.ts';

const MAX_QUESTIONS = 5;
/** After these it is told to propose. */
export const MAX_ROUNDS = 3;

export function planMove(work: Work, errand: Errand): Move {
  const { proposal, approved } = errand;
  const role = partOf(errand)?.role ?? '';
  if (!proposal || errand.sentBack) {
    const drafts = errand.rounds > 0 ? 'goes on from your answers' : 'reads the project';
    return councilMove(work, role) ?? launchPart(work, errand, proposal ? 'reworks the plan' : drafts);
  }
  const who = The(titleOf(work.config, role));
  const faults = proposalFaults(work, proposal);
  if (!approved.includes('plan') || faults.length > 0) {
    const cards = plural(readCards(work.plan, proposal.cards).cards.length, 'card');
    const text = [`${who} proposes ${cards}: ${proposal.summary}`, ...faults].join('\n');
    return asking({ kind: 'plan', role, text }, 'Nothing is built before you agree to the plan.');
  }
  const decisions = decisionsIn(proposal.decisions);
  if (decisions.length > 0 && !approved.includes('design')) {
    const text = `${who} proposes ${plural(decisions.length, 'decision')}, which every worker will be held to.`;
    return asking({ kind: 'design', role, text }, 'Nothing is built before you agree to the design.');
  }
  return { type: 'adopt-plan', reason: 'You agreed, so the proposal goes into the plan.' };
}

/** Gives the faults of a plan that cannot be used. */
export function onPlanned(
  work: Work,
  errand: Errand,
  { role, result }: Pick<Given, 'role' | 'result'>,
): string | undefined {
  const { job } = work;
  const questions = questionsIn(result);
  if (questions.length > 0) return questionsFault(result) ?? askPlanningQuestions(work, errand, role, questions);
  const { proposal, faults } = proposalFrom(work, result);
  if (proposal.cards || faults.length === 0) assign(errand, { proposal, sentBack: faults.length > 0, approved: [] });
  if (faults.length > 0) return `Its plan cannot be used. ${faults.join(' ')}`;
  job.facts = [];
  return undefined;
}

export const questionsIn = ({ questions = [] }: WorkerResult) =>
  questions.filter(({ question }) => question.trim()).slice(0, MAX_QUESTIONS);

export const questionsFault = (result: WorkerResult): string | undefined =>
  questionsIn(result).some(({ recommended }) => !recommended.trim())
    ? 'Each question needs a recommended answer.'
    : undefined;

export function askPlanningQuestions(
  { job, state, now }: Work,
  errand: Errand,
  role: Role,
  questions: ReturnType<typeof questionsIn>,
): undefined {
  const distinct = new Map(
    questions.map(({ question, recommended }) => [oneLine(question, 1000), oneLine(recommended, 600)]),
  );
  errand.rounds += 1;
  for (const [question, recommended] of [...distinct].slice(0, MAX_QUESTIONS))
    ask(state, job.id, now, {
      kind: 'planning',
      role: role.name,
      text: `${question}\nRecommended: ${recommended}`,
      recommended,
    });
}

export function onPlanningAnswer(
  errand: Errand,
  { id, text, recommended = '' }: Question,
  option: string,
  note: string,
): void {
  if (option === 'answer' && !note) throw new UsageError(`Give your answer: pitwall answer ${id} answer "…"`);
  const answer = option === 'answer' ? note : [recommended, note].filter(Boolean).join(' And: ');
  errand.answers.push({ question: text.split('\n', 1).join(''), answer });
}

/** The last yes gives the cards that it will overwrite, for the record. Until then the Human may edit them. */
export function approvePlan(files: Files, errand: Errand, part: 'plan' | 'design'): string | undefined {
  const { proposal } = errand;
  const faults = proposal && part === 'plan' ? proposalFaults(files, proposal) : [];
  if (faults.length > 0)
    throw new UsageError(
      `The proposal no longer fits the plan. ${faults.join(' ')} Mend it with \`pitwall proposal --edit\`, or send it back.`,
    );
  errand.approved = union(errand.approved, [part]);
  if (decisionsIn(proposal?.decisions ?? '').length > 0 && !errand.approved.includes('design')) return undefined;
  return proposal?.replaces.map((id) => cardInAnyCase(files.plan, id)?.text).join('\n\n') || undefined;
}

export function onPlanAdopted({ state, plan, errand }: Work): void {
  const proposal = errand?.proposal;
  if (!proposal) return;
  const [first] = readCards(plan, proposal.cards).cards;
  // The gates came with the plan, and its first card is what makes them work.
  if (first && (proposal.setup || proposal.gates.length > 0)) {
    state.reopened = state.reopened.filter(({ step }) => step !== first.id);
    state.reopened.push({ step: first.id, findings: [], notes: [], widened: [], baseline: 'waived' });
  }
  forget(state, errand.id);
}
