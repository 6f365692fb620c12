import { formatDuration } from '../../base/format.ts';
import { type PutQuestion, questionTitle } from '../../policy/questions/options.ts';
import { holds, type Question } from '../../policy/questions/table.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import type { State } from '../state.ts';

/** Those that hold the work come before the offers. */
export const openQuestions = ({ status }: State): PutQuestion[] =>
  status.questions.toSorted((a, b) => Number(holds(b)) - Number(holds(a)));

export function questionHeading({ files }: State, question: Question): string {
  const step = isErrandId(question.step) ? [] : [question.step];
  return [holds(question) ? 'Needs you' : 'Optional', ...step, questionTitle(question, files.config)]
    .filter(Boolean)
    .join(' · ');
}

/** A planner's questions come together, and are answered one after the other. */
export const roundOf = ({ status }: State, question: PutQuestion): PutQuestion[] => [
  question,
  ...status.questions.filter(
    ({ id, kind, step }) =>
      kind === 'planning' && kind === question.kind && step === question.step && id !== question.id,
  ),
];

/** What happens if the Human does nothing. */
export function meanwhile({ now, engine, files }: State, { id }: Question): string | undefined {
  const question = files.state.questions.find((each) => each.id === id);
  if (!question) return 'settled meanwhile';
  if (question.kind === 'command') return 'it runs only on your yes';
  if (!holds(question)) return 'the work goes on';
  if (question.kind !== 'model-failure') return undefined;
  if (engine !== 'up' || files.state.paused) return 'tried again on resuming';
  const left = question.outage.retryAt - now;
  return left > 0 ? `next try in ${formatDuration(left)}` : 'trying again now';
}
