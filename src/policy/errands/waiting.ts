// When there is no use in waiting for an errand, since only the Human can move it.
import type { Question } from '../../memory/question.ts';
import type { State } from '../../memory/state.ts';
import { partOf } from '../cast.ts';
import { decide } from '../decide.ts';
import { errandOf, type Files, jobOf, workOf } from '../files.ts';
import { holdingQuestion } from '../questions.ts';
import { sharedOutage } from '../slots.ts';

/** Over, or paused with no worker left. */
export function isAtRest(state: State, id: string): boolean {
  const errand = errandOf(state, id);
  return !errand || (errand.paused && !jobOf(state, id)?.runs.length);
}

/** Its own, that of an earlier turn of the conversation, or one about the account that it would run on. */
export function questionInTheWay(files: Files, id: string, now: number): Question | undefined {
  const { state } = files;
  const own = errandOf(state, id);
  const errand = own?.kind === 'talk' ? state.errands.find(({ kind }) => kind === 'talk') : own;
  if (!errand) return undefined;
  const [work, question] = [workOf(files, errand.id, now), holdingQuestion(state, errand.id)];
  if (question && !question.outage) return question;
  // A failed model holds the errand only while it is needed, and is not being tried again.
  const waits = decide(files, now).some(({ step, type }) => step === errand.id && type === 'wait');
  return waits && work ? (question ?? sharedOutage(work, partOf(errand)?.role ?? '')) : undefined;
}
