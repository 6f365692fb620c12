// Orders that change where a card stands. They change a draft of the state.

import { assign } from '../../base/data.ts';
import { UsageError } from '../../base/errors.ts';
import { listOf, oneLine } from '../../base/text.ts';
import type { Card, Plan } from '../../memory/plan.ts';
import { errandOf, findCard, isLanding, jobOf, type ProjectState, runsOf } from '../context.ts';
import { appliesTo, isCouncils, withdrawing } from '../entries.ts';
import { carryOver } from '../jobs/carried.ts';
import { drop } from '../jobs/ending.ts';
import { withdraw } from '../questions/ask.ts';
import { isRacing } from '../races/race.ts';
import { addFinding, commentOnWhole, isRejectable, rejectWith } from '../review/comments.ts';
import { dropFromReview } from '../review/marks.ts';
import { learnFromRejection } from '../routing/learning.ts';
import { dropDoubts } from '../stages/summaries.ts';
import { isErrandId } from '../state/errand.ts';
import type { OrderOutcome } from './apply-order.ts';
import type { OrderOf } from './order.ts';

export function setStatus({ state, plan }: ProjectState, { step, status, words }: OrderOf<'set-status'>): OrderOutcome {
  const errand = isErrandId(step) ? errandOf(state, step.toLowerCase()) : undefined;
  if (errand && status === 'skipped') {
    drop(state, errand.id);
    return { reply: `${errand.id} is dropped.` };
  }
  const card = findCard(plan, step);
  const { id } = card;
  const job = jobOf(state, id);
  if (card.status === status) return { reply: `${id} is already ${status}.` };
  if (isLanding(job)) throw new UsageError(`${id} is landing just now. Try again once it has.`);
  if (card.status === 'done' && status !== 'open')
    throw new UsageError(`${id} is done. To take it back, use \`pitwall rewind ${id}\`.`);
  withdraw(state, (question) => question.step === id);
  const title = `${id}: ${status === 'open' ? 'reopened' : status}`;
  const kept = job ? ' Its work is kept, and comes back if you reopen it.' : '';
  return {
    reply: status === 'open' ? `${id} is open again.` : `${id} is ${status}.${kept}`,
    statuses: [{ id, status }],
    record: { title, step: id, answer: status, words: words || undefined },
  };
}

export function reject(files: ProjectState, { step, words }: OrderOf<'reject'>): OrderOutcome {
  const card = restingCard(files, step);
  if (!isRejectable(files.state, card))
    throw new UsageError(`${card.id} is ${card.status}. Only a finished step can be rejected.`);
  return rejectWith(files, card, commentOnWhole(files.state, card, words));
}

/** The engine makes the commit that takes the code back. A card that is not done may have code from before. */
export function rewind(files: ProjectState, { step, words }: OrderOf<'rewind'>): OrderOutcome {
  const card = restingCard(files, step);
  const { id, status } = card;
  const councils = files.decisions.filter(
    (entry) => isCouncils(entry) && entry.steps.length === 1 && appliesTo(entry, card),
  );
  const amended = withdrawing(councils, `${id} was rewound`);
  const dependents = dependentsOf(files.plan, id).map((each) => `${each.id} (${each.status})`);
  const warning = dependents.length > 0 ? ` These depend on it: ${listOf(dependents, 20)}.` : '';
  learnFromRejection(files.state, id);
  dropDoubts(files.state, card);
  dropFromReview(files.state, card);
  const problem = `The user took back an earlier version of this step: ${oneLine(words)}`;
  if (words) addFinding(files.state, card, { ids: [], problem });
  else if (status === 'open') return { reply: `${id} is open.${warning}`, amended };
  withdraw(files.state, (question) => question.step === id);
  return {
    reply: `${id} is open again.${warning}`,
    amended,
    statuses: [{ id, status: 'open' }],
    record: { title: `${id}: rewound`, step: id, answer: 'rewound', words: words || undefined },
  };
}

export function restore({ state, plan }: ProjectState, { step, commit }: OrderOf<'restore'>): OrderOutcome {
  const card = findCard(plan, step);
  const { id, status } = card;
  const job = jobOf(state, id);
  if (job && (runsOf(job).length > 0 || isLanding(job) || job.kind !== 'step')) {
    throw new UsageError(`${id} is being worked on. Run \`pitwall pause --now\` first.`);
  }
  if (isRacing(job)) throw new UsageError(`${id} is being raced for. End that first: \`pitwall take ${id} RACER\`.`);
  if (job) assign(job.attempts[0], { restore: commit, catchUp: true, handoffs: [], slips: [] });
  else assign(carryOver(state, card), { restore: commit, racers: undefined });
  withdraw(state, (question) => question.step === id);
  return {
    reply: `${id} ${status === 'open' ? '' : 'is open again, and '}starts from that work when it next runs.`,
    statuses: status === 'open' ? [] : [{ id, status: 'open' }],
  };
}

export function addDecision(_: ProjectState, { title, words }: OrderOf<'decide'>, at: number): OrderOutcome {
  if (!oneLine(title))
    throw new UsageError('Give the decision a title: pitwall decide "Prices are cents" "Why, and what follows."');
  return { reply: 'Recorded. It reaches every worker from the next launch.', decisions: [{ title, text: words, at }] };
}

function restingCard({ plan, state }: ProjectState, step: string): Card {
  const card = findCard(plan, step);
  if (jobOf(state, card.id)) throw new UsageError(`${card.id} is in progress. Let it land, or park it first.`);
  return card;
}

export function dependentsOf(plan: Plan, id: string): Card[] {
  const direct = new Map<string, string[]>();
  for (const card of plan.cards)
    for (const needed of card.dependsOn) direct.set(needed, [...(direct.get(needed) ?? []), card.id]);
  const found = new Set(direct.get(id));
  for (const each of found) for (const next of direct.get(each) ?? []) found.add(next);
  return plan.cards.filter((card) => found.has(card.id));
}
