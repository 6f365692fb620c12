// Reviewers' comments take the way of the user's own, and each gets a reply.

import { oneLine, plural } from '../../base/text.ts';
import { forgeText } from '../../memory/markdown/for-forge.ts';
import type { Card } from '../../memory/plan.ts';
import { cardOf, jobOf, type ProjectState } from '../context.ts';
import type { StepJob } from '../jobs/kind.ts';
import { rejectWith } from '../review/comments.ts';
import { builderOf } from '../stages/profile.ts';
import type { Post, Pull, ReviewComment } from '../state/forge.ts';
import type { Sight } from './sight.ts';
import { addForgeCard, markAsFromForge, unwritten } from './work.ts';

export const replyKey = (id: string): string => `reply:${id}`;

/** Changes a draft. Gives the news. */
export function takeInComments(files: ProjectState, pull: Pull, { comments }: Sight): string[] {
  const { plan, state } = files;
  pull.comments = pull.comments.filter(({ waits }) => !waits);
  const ownerOf = ({ step = '' }) => {
    const card = cardOf(plan, step);
    return card?.status === 'done' || card?.status === 'open' ? card : undefined;
  };
  return [...new Set(comments.map(ownerOf))].flatMap((owner) => {
    const own = comments.filter((comment) => ownerOf(comment) === owner);
    const card = owner ?? cardForComments(files, pull);
    const waits = jobOf(state, card.id) !== undefined;
    for (const { id, author, text, thread, url } of own)
      pull.comments.push({ id, author: author.login, excerpt: oneLine(text, 200), thread, url, step: card.id, waits });
    if (waits) return [];
    const { id: step, title } = card;
    const given = own.map(({ author, text, place }) => ({ step, title, text, place, by: author.login, sent: false }));
    state.comments.push(...given);
    if (rejectWith(files, card, given).statuses?.length) unwritten(state).reopened.push(step);
    markAsFromForge(state, [step]);
    return `${step} gets ${plural(own.length, 'comment')} from the pull request to answer.`;
  });
}

/** For those that are on no step's lines. */
const cardForComments = (files: ProjectState, { number }: Pull): Card =>
  addForgeCard(files, `Answer the review of pull request ${number}`, 'Fix what the findings ask for, or say why not');

/** Changes a draft, as a step lands. */
export function noteLanding(files: ProjectState, job: StepJob, commit: string): void {
  const { forge } = files.state;
  if (forge.merge?.step === job.id) forge.merge = undefined;
  const card = cardOf(files.plan, job.id);
  const open = forge.pull?.comments.filter(({ step, waits, answer }) => step === job.id && !waits && !answer) ?? [];
  if (!card || open.length === 0) return;
  const [{ candidate, summaries }] = job.attempts;
  const builder = builderOf({ ...files, card, job });
  const summary = summaries.findLast(({ role }) => role === builder)?.summary ?? '';
  for (const comment of open) comment.answer = { commit: candidate.files > 0 ? commit : undefined, summary };
}

/** To be posted only once all that has landed is pushed. */
export const repliesDue = (files: ProjectState, { comments }: Pull): Post[] =>
  comments.flatMap((comment) => {
    const { id, thread, url, waits } = comment;
    const said = waits ? undefined : outcomeOf(files, comment);
    return said ? { key: replyKey(id), thread, text: thread || !url ? said : `On <${url}>\n\n${said}` } : [];
  });

function outcomeOf({ plan, state }: ProjectState, { step, answer }: ReviewComment): string | undefined {
  if (answer) {
    const outcome = answer.commit ? `Answered in ${answer.commit}.` : 'Nothing was changed for this.';
    return `${outcome} ${forgeText(answer.summary, 1000)}`.trim();
  }
  const isLeft = !jobOf(state, step) && ['skipped', 'done'].includes(cardOf(plan, step)?.status ?? 'skipped');
  return isLeft
    ? `Pitwall changed nothing for this: the author closed its step, ${forgeText(step)}, by hand.`
    : undefined;
}
