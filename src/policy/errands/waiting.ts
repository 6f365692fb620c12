// When there is no use in waiting for an errand, since only the user can move it.

import { errandOf, jobOf, type ProjectState, runsOf } from '../context.ts';
import { decide } from '../decide.ts';
import { sharedOutage } from '../failover/slots.ts';
import { contextOf } from '../jobs/find-context.ts';
import { holdingQuestion, type Question } from '../questions/table.ts';
import { partOf } from '../runs/cast.ts';
import type { State } from '../state/state.ts';
import { firstInLine } from './kind.ts';

/** Over, or paused with no worker left. */
export function isAtRest(state: State, id: string): boolean {
  const errand = errandOf(state, id);
  return !errand || (errand.paused && runsOf(jobOf(state, id)).length === 0);
}

/** Its own, that of an earlier turn of the conversation, or one about the account that it would run on. */
export function questionInTheWay(files: ProjectState, id: string, now: number): Question | undefined {
  const { state } = files;
  const own = errandOf(state, id);
  if (!own) return undefined;
  const errand = firstInLine(state, own);
  const question = holdingQuestion(state, errand.id);
  if (question && question.kind !== 'model-failure') return question;
  // A failed model holds the errand only while it is needed, and is not being tried again.
  const context = contextOf(files, { step: errand.id }, now);
  const waits = decide(files, now).some(({ step, type }) => step === errand.id && type === 'wait');
  return waits && context ? (question ?? sharedOutage(context, partOf(errand).role)) : undefined;
}
