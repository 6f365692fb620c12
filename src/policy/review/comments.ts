// The user's comments on a step's code, and how they reach its workers. All of it changes a draft of the state.

import type { Finding } from '../../base/contract.ts';
import { UsageError } from '../../base/errors.ts';
import { oneLine, plural } from '../../base/text.ts';
import { asNote } from '../../memory/cards/notes.ts';
import type { Card } from '../../memory/plan.ts';
import { findCard, jobOf, type ProjectState } from '../context.ts';
import { untrusted } from '../forge/work.ts';
import { carriedFor, carryOver } from '../jobs/carried.ts';
import type { OrderOutcome } from '../orders/apply-order.ts';
import type { OrderOf } from '../orders/order.ts';
import { withdraw } from '../questions/ask.ts';
import { learnFromRejection } from '../routing/learning.ts';
import type { CodeLine, Comment } from '../state/review.ts';
import type { State } from '../state/state.ts';
import { commentsOn, draftsOn, landingsOf } from './list.ts';

const MOST_QUOTED = 200;

export const isSameLine = (a?: CodeLine, b?: CodeLine): boolean =>
  a?.path === b?.path && a?.line === b?.line && a?.code === b?.code && !a?.removed === !b?.removed;

export const describeLine = ({ path, line }: CodeLine): string => (line > 0 ? `${path}:${line}` : path);

/** A line has one draft. With no words, it is deleted. */
export function draftComment({ state, plan }: ProjectState, { step, place, words }: OrderOf<'comment'>): OrderOutcome {
  const card = findCard(plan, step);
  const earlier = draftsOn(state, card).find((each) => isSameLine(each.place, place));
  const text = asNote(words);
  if (!text && !earlier) throw new UsageError('The comment is empty.');
  if (!text) state.comments = state.comments.filter((each) => each !== earlier);
  else if (earlier) earlier.text = text;
  else state.comments.push({ step: card.id, title: card.title, text, place, sent: false });
  const waiting = `${card.id} has ${plural(draftsOn(state, card).length, 'comment')} to send.`;
  return { reply: `${text ? 'Saved' : 'Deleted'} the comment on ${describeLine(place)}. ${waiting}` };
}

/** A step that has landed is rejected, and one that is yet to land gets notes. */
export const isRejectable = (state: State, card: Card): boolean =>
  !jobOf(state, card.id) && (card.status === 'done' || (card.status === 'open' && isRejected(state, card)));

const isRejected = (state: State, card: Card): boolean =>
  Boolean(carriedFor(state, card)?.findings.length) && commentsOn(state, card).some(({ sent }) => sent);

/** Sends all of a step's drafts at once, with any words about the whole. */
export function sendComments(files: ProjectState, { step, words }: OrderOf<'send-back'>): OrderOutcome {
  const { state, plan } = files;
  const card = findCard(plan, step);
  const comments = [...commentOnWhole(state, card, words), ...draftsOn(state, card).filter(({ place }) => place)];
  if (comments.length === 0) throw new UsageError(`Say why: the next worker on ${card.id} must know what to fix.`);
  if (isRejectable(state, card)) return rejectWith(files, card, comments);
  for (const comment of comments) comment.sent = true;
  return {
    notes: comments.map((comment) => ({ id: card.id, text: asWritten(comment) })),
    reply: `Saved in the card: the workers on ${card.id} get ${plural(comments.length, 'note')} from the next launch.`,
  };
}

/** Adds it, unless there are no words. */
export function commentOnWhole(state: State, card: Card, words: string): Comment[] {
  const comment = { step: card.id, title: card.title, text: asNote(words), sent: false };
  if (comment.text) state.comments.push(comment);
  return comment.text ? [comment] : [];
}

export function rejectWith({ state }: ProjectState, card: Card, comments: Comment[]): OrderOutcome {
  const { id } = card;
  if (card.status === 'done') learnFromRejection(state, id);
  for (const comment of comments) {
    comment.sent = true;
    addFinding(state, card, findingOf(comment));
  }
  for (const landing of landingsOf(state, card)) landing.reviewed = false;
  withdraw(state, (question) => question.step === id);
  const given = comments.some(({ place }) => place) ? `your ${plural(comments.length, 'comment')}` : 'your reason';
  return {
    reply: `${id} is open again, with ${given} as ${comments.length > 1 ? 'findings' : 'a finding'}. Its code stays.`,
    statuses: card.status === 'done' ? [{ id, status: 'open' }] : [],
    record: { title: `${id}: rejected`, step: id, answer: 'rejected', words: comments.map(asWritten).join('\n') },
  };
}

export function addFinding(state: State, card: Card, finding: Finding): void {
  const { findings } = carryOver(state, card);
  if (!findings.some(({ ref, problem }) => ref === finding.ref && problem === finding.problem)) findings.push(finding);
}

const findingOf = ({ text, place, by }: Comment): Finding => ({
  ids: [],
  ...(place && { ref: describeLine(place) }),
  problem: by
    ? `${by} commented on the pull request${quoted(place)}. Fix it, or say in your summary why not. ${untrusted(text)}`
    : `The user rejected this step as it landed: ${oneLine(text)}${quoted(place)}`,
});

const asWritten = ({ text, place }: Comment): string =>
  place ? `${describeLine(place)}: ${text}${quoted(place)}` : text;

/** The number may be out of date by the time that a worker reads it. */
function quoted(place?: CodeLine): string {
  const code = oneLine(place?.code ?? '', MOST_QUOTED);
  return code && ` (on the ${place?.removed ? 'removed ' : ''}line \`${code}\`)`;
}
