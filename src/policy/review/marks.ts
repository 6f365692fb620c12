// How a step comes into the review and leaves it. All of it changes a draft of the state.

import { UsageError } from '../../base/errors.ts';
import { listOf, plural } from '../../base/text.ts';
import type { Card } from '../../memory/plan.ts';
import { cardOf, type ProjectState } from '../context.ts';
import type { StepJob } from '../jobs/kind.ts';
import type { OrderOutcome } from '../orders/apply-order.ts';
import type { OrderOf } from '../orders/order.ts';
import type { State } from '../state/state.ts';
import { draftsOn, isAbout, landingsOf, reviewList, unreviewed } from './list.ts';
import { reasonsOf } from './reasons.ts';

export function addToReview(files: ProjectState, job: StepJob, commit: string): void {
  const { state, plan } = files;
  const card = cardOf(plan, job.id);
  if (!card) return;
  if (reviewList(files).every(({ standing }) => standing === 'reviewed')) forgetReviewed(state, card);
  const named = { step: card.id, title: card.title, reviewed: false };
  // A fix means little without the code that it mends.
  if (job.redoes && !job.redoes.isTakenBack && landingsOf(state, card).length === 0)
    state.review.unshift({ ...named, commit: job.redoes.commit, reasons: [] });
  state.review.push({ ...named, commit, reasons: reasonsOf(job, files) });
}

function forgetReviewed(state: State, landing: Card): void {
  const done = new Set(state.review.flatMap(({ step, reviewed }) => (reviewed && step !== landing.id ? step : [])));
  const atWork = new Set([...state.jobs.map(({ id }) => id), ...state.reopened.map(({ step }) => step)]);
  state.review = state.review.filter(({ step, reviewed }) => !reviewed || !done.has(step));
  state.comments = state.comments.filter(({ step, sent }) => !sent || !done.has(step) || atWork.has(step));
}

/** Once its code has been taken back. */
export function dropFromReview(state: State, card: Card): void {
  state.review = state.review.filter((each) => !isAbout(card)(each));
  state.comments = state.comments.filter((each) => !each.sent || !isAbout(card)(each));
}

/** The order names commits, so that nothing is marked that landed after the user looked. */
export function mark(files: ProjectState, { commits, reviewed }: OrderOf<'mark'>): OrderOutcome {
  const { state } = files;
  const named = state.review.filter(({ commit }) => commits.includes(commit));
  const withDrafts = named.filter(({ step, title }) => reviewed && draftsOn(state, { id: step, title }).length > 0);
  const stepsOf = (landings: typeof named) => listOf([...new Set(landings.map(({ step }) => step))]);
  const held = `Your comments on ${stepsOf(withDrafts)} are not sent. Send or delete them first.`;
  const marked = named.filter((each) => !withDrafts.includes(each));
  if (marked.length === 0) throw new UsageError(named.length > 0 ? held : 'That is no longer in the review.');
  for (const landing of marked) landing.reviewed = reviewed;
  const left = unreviewed(reviewList(files)).length;
  const rest = left > 0 ? `${plural(left, 'step')} left to review.` : 'Nothing is left to review.';
  const said = `Marked ${stepsOf(marked)} as ${reviewed ? 'reviewed' : 'not reviewed'}. ${rest}`;
  return { reply: withDrafts.length > 0 ? `${said} ${held}` : said };
}
