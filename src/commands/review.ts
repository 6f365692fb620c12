// The user's review of what has landed.

import { UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { findCard } from '../policy/context.ts';
import { reviewEntry, reviewList, unreviewed } from '../policy/review/list.ts';
import type { CodeLine } from '../policy/state/review.ts';
import { readFiles } from '../project/files.ts';
import { type Receipt, requireUser, submit } from './order.ts';

/** With no text, the line's draft is deleted. */
export const saveComment = (project: Project, comment: { step: string; place: CodeLine; text: string }) =>
  submit(project, 'review', { type: 'comment', step: comment.step, place: comment.place, words: comment.text });

/** A step's drafts go as one rejection if it has landed, and else as notes. `why` is about the whole step. */
export const sendBack = (project: Project, { step, why }: { step: string; why: string }): Promise<Receipt> =>
  submit(project, 'reject', { type: 'send-back', step, words: why });

export const markReviewed = (project: Project, marks: { commits: string[]; reviewed: boolean }): Promise<Receipt> =>
  submit(project, 'review', { type: 'mark', ...marks });

/** What a mark on these steps covers. With none, it is all that wait. */
export function commitsToMark(project: Project, steps?: string[]): string[] {
  requireUser('review');
  const files = readFiles(project);
  if (!steps) return unreviewed(reviewList(files)).flatMap(({ commits }) => commits);
  return steps.flatMap((step) => {
    const card = findCard(files.plan, step);
    const entry = reviewEntry(files, card);
    if (!entry) throw new UsageError(`${card.id} is not among the steps to review. \`pitwall review\` lists them.`);
    return entry.commits;
  });
}

/** Scripts rely on this shape: add fields, change none. */
export function publicReview(project: Project) {
  const entries = reviewList(readFiles(project));
  const steps = entries
    .filter(({ standing }) => standing !== 'reviewed')
    .map(({ id, title, standing, commits, reasons, doubts, comments }) => ({
      id,
      title,
      standing,
      commits,
      reasons: reasons.map(({ kind, text }) => ({ kind, text })),
      doubts,
      comments: comments.map(({ text, place, sent }) => ({
        path: place?.path ?? null,
        line: place?.line || null,
        text,
        sent,
      })),
    }));
  return { steps, reviewed: entries.filter(({ standing }) => standing === 'reviewed').map(({ id }) => id) };
}
