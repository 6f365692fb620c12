// The user's words about a job. Those about a card are written into it, where they outlast the job.

import { digestOf, union } from '../../base/data.ts';
import { asNote } from '../../memory/cards/notes.ts';
import type { JobContext, StepContext } from '../context.ts';
import type { Job } from '../jobs/kind.ts';
import type { Wider } from '../state/attempt.ts';
import { forgetAnswers } from './changed-checks.ts';
import { noteItems } from './items.ts';

/** All that the job's workers are told from the user. */
export const notesFor = ({ card, job }: Pick<JobContext, 'card' | 'job'>): string[] =>
  union(card?.notes ?? [], job.notes);

/** What a run's record holds of the notes that it was given. */
export const noteKey = (note: string): string => digestOf(asNote(note));

/** Whether the card has a note that its builder has not worked from. */
export const hasUnheardNote = ({ card, attempt }: StepContext): boolean =>
  card.notes.some((note) => !attempt.heard.includes(noteKey(note)));

/** Changes a draft, as the builder passes. What a judge has said of the notes came before this work on them. */
export function hearNotes(context: StepContext, heard: string[]): void {
  if (hasUnheardNote(context))
    forgetAnswers(
      context,
      noteItems(context.card).map(({ id }) => id),
    );
  context.attempt.heard = heard;
}

/** Changes a draft. For this job alone. */
export function addNote(job: Job, note: string): void {
  job.notes = union(job.notes, [asNote(note)]);
}

/** The gates cannot tell whether the step is whole without what the user has asked for in words. */
export const mayBeAskedFor = ({ card, roles }: StepContext, { role }: Wider): boolean =>
  card.notes.length > 0 && roles.get(role)?.writes === 'targets';
