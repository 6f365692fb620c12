// The order of the cards, how many are worked on at once, and which of a proposal's are wanted.

import { union } from '../base/data.ts';
import { UsageError } from '../base/errors.ts';
import { editFile } from '../base/files/files.ts';
import { type Project, stepsPath } from '../base/project.ts';
import { listOf, oneLine } from '../base/text.ts';
import { setSetting } from '../config/edit.ts';
import { MAX_LANES } from '../config/schema/settings.ts';
import type { Card, Plan } from '../memory/plan.ts';
import { type Move, moveByOne, moveCard, removeCard, reversedWaits } from '../memory/rearrange.ts';
import { parsePlan } from '../memory/steps.ts';
import { cardInAnyCase, findCard, jobOf } from '../policy/context.ts';
import { readCards } from '../policy/errands/proposal.ts';
import { editableOf, findEditable } from '../policy/questions/options.ts';
import { isErrandId } from '../policy/state/errand.ts';
import { currentState, readFiles } from '../project/files.ts';
import { type Receipt, requireUser } from './order.ts';
import { amendProposal } from './planning.ts';

export const DIRECTIONS = ['up', 'down', 'before', 'after'] as const;

interface MoveRequest {
  step: string;
  to: (typeof DIRECTIONS)[number];
  /** For `before` and `after`. */
  other?: string;
  unlink?: boolean;
}

export function moveStep(project: Project, request: MoveRequest): Receipt {
  requireUser('move');
  let notice = '';
  editFile(stepsPath(project), (text) => {
    const plan = parsePlan(text, stepsPath(project));
    const move = moveIn(plan, request);
    const moved = moveCard(text, move);
    // An edit to its card would cost a step the passes that it has.
    const busy = moved.edited.find((id) => jobOf(currentState(project), id));
    if (busy)
      throw new UsageError(`${busy} is in progress, and this move would edit its card. Let it land, or park it first.`);
    notice = moved.text === text ? `${move.id} is there already.` : describeMove(plan, move, moved.changed);
    return moved.text;
  });
  return { notice };
}

function moveIn(plan: Plan, { step, to, other, unlink }: MoveRequest): Move {
  const card = findCard(plan, step);
  const { id } = card;
  if (to === 'before' || to === 'after') {
    if (!other) throw new UsageError(`Name the card that ${id} is to come ${to}.`);
    return { id, to, other: findCard(plan, other).id, unlink };
  }
  if (other) throw new UsageError(`"${to}" moves ${id} by one place. To name a card, say before or after.`);
  const move = moveByOne(plan.cards, id, to);
  if (!move) throw new UsageError(`${id} is the ${to === 'up' ? 'first' : 'last'} card.`);
  return { ...move, unlink };
}

function describeMove({ cards }: Plan, move: Move, changed: Map<string, string[]>): string {
  const place = `${move.id} now comes ${move.to} ${move.other}.`;
  if (changed.size > 0) return `${place} ${describeWaits(changed)}`;
  const [id, needed] = reversedWaits(cards, move)[0] ?? [];
  return id ? `${place} ${id} still waits for ${needed}.` : `${place} No dependency has changed.`;
}

const describeWaits = (changed: Map<string, string[]>): string =>
  [...changed].map(([id, needed]) => `${id} now waits for ${listOf(needed, 20) || 'nothing'}.`).join(' ');

export function setLanes(project: Project, { count }: { count: string }): Receipt {
  requireUser('lanes');
  const lanes = /^\d+$/.test(count) ? Number(count) : 0;
  if (lanes < 1 || lanes > MAX_LANES)
    throw new UsageError(`The number of lanes is a whole number from 1 to ${MAX_LANES}, not "${oneLine(count, 40)}".`);
  const { state } = readFiles(project);
  setSetting(project.memoryDir, ['lanes'], lanes);
  const inFlight = state.jobs.filter(({ id }) => !isErrandId(id)).length;
  return { notice: `${describeLanes(lanes)}${inFlight > lanes ? ' Those in progress go on.' : ''}` };
}

export const describeLanes = (lanes: number): string =>
  lanes === 1 ? 'One step is worked on at a time.' : `Up to ${lanes} steps are worked on at once.`;

/** With no question named, it is the only one that has a proposal. It gives the proposal's text before and after. */
export async function dropProposed(project: Project, input: { question?: string; cards: string[] }) {
  requireUser('proposal');
  const { plan, state } = readFiles(project);
  const question = findEditable(state, input.question);
  if (question.kind !== 'plan') throw new UsageError(`${question.id} proposes no cards.`);
  const before = editableOf(state, question) ?? '';
  const read = (text: string) => readCards(plan, text).cards;
  const ids = union(input.cards.map((typed) => proposedId(read(before), typed)));
  if (ids.length === 0) throw new UsageError('Name the cards to drop, with commas between.');
  if (ids.length === read(before).length)
    throw new UsageError(`That would leave no card. \`pitwall answer ${question.id} drop\` ends the planning.`);

  let after = before;
  const changed = new Map<string, string[]>();
  for (const id of ids) {
    // A proposed card may be a new text for one that the plan has, and keeps.
    const removed = removeCard(after, id, read, { remains: cardInAnyCase(plan, id) !== undefined });
    after = removed.text.trim();
    for (const [card, needed] of removed.changed) if (!ids.includes(card)) changed.set(card, needed);
  }
  await amendProposal(project, { question: question.id, text: after });
  return { notice: `Dropped ${listOf(ids, 20)}. ${describeWaits(changed)}`.trim(), before, after };
}

function proposedId(cards: Card[], typed: string): string {
  const card = cards.find(({ id }) => id.toLowerCase() === typed.toLowerCase());
  if (card) return card.id;
  throw new UsageError(`The proposal has no card ${oneLine(typed, 40)}. \`pitwall proposal --list\` shows its cards.`);
}
