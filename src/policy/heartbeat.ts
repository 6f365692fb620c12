// What a beat of `run --watch` does and says.
import type { Question } from '../memory/question.ts';
import type { State } from '../memory/state.ts';
import { type Files, isFinished } from './files.ts';
import { KINDS, withdraw } from './questions.ts';
import { statusOf } from './status.ts';

// A new `run` lifts these because the Human gives it. A clock is not the Human.
const THE_HUMANS_OWN: Question['kind'][] = ['budget', 'stopped'];

/** Withdraws the questions whose cause may have gone. If it has not, they are asked again at no cost in tokens. */
export function afterBeat(before: State): State {
  const state = structuredClone(before);
  withdraw(state, ({ kind }) => KINDS[kind].rechecked === true && !THE_HUMANS_OWN.includes(kind));
  return state;
}

export const finishedIn = ({ plan }: Files): string[] => plan.cards.filter(isFinished).map(({ id }) => id);

export function progressSince(finishedBefore: string[], files: Files, now: number) {
  const { state, reason } = statusOf(files, { engineUp: true, now });
  const [finished, earlier, total] = [finishedIn(files), new Set(finishedBefore), files.plan.cards.length];
  const fresh = finished.filter((id) => !earlier.has(id));
  const questions = files.state.questions.map(({ id }) => id);
  return {
    text: `Beat: ${finished.length} of ${total} finished, ${fresh.length || 'none'} since the last. ${reason}`,
    progress: { state, finished: finished.length, total, fresh, questions },
  };
}

export type Progress = ReturnType<typeof progressSince>['progress'];
