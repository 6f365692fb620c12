import { formatDuration } from '../../base/text.ts';
import { type PutQuestion, questionTitle } from '../../policy/questions/options.ts';
import { holds, type Question } from '../../policy/questions/table.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import { isForgeId } from '../../policy/state/forge.ts';
import type { StoreState } from '../dashboard.ts';
import { conditionOf } from './condition.ts';

/** Those that hold the work come before the offers. */
export const openQuestions = ({ status }: StoreState): PutQuestion[] =>
  status.questions.toSorted((a, b) => Number(holds(b)) - Number(holds(a)));

export function questionHeading({ files }: StoreState, question: Question): string {
  const step = !isErrandId(question.step) && !isForgeId(question.step) && question.step;
  const parts = [
    holds(question) || isForgeId(question.step) ? 'Needs you' : 'Optional',
    step,
    questionTitle(question, files.config),
  ];
  return parts.filter(Boolean).join(' · ');
}

/** A planner's questions come together, and are answered one after the other. */
export const questionRound = ({ status }: StoreState, question: PutQuestion): PutQuestion[] => [
  question,
  ...status.questions.filter(
    ({ id, kind, step }) =>
      kind === 'planning' && kind === question.kind && step === question.step && id !== question.id,
  ),
];

/** What happens if the user does nothing. */
export function meanwhile(state: StoreState, { id }: Question): string | undefined {
  const { now, engine, files } = state;
  const question = files.state.questions.find((each) => each.id === id);
  if (!question) return 'settled meanwhile';
  if (question.kind === 'command') return 'it runs only on your yes';
  if (!holds(question)) return conditionOf(state) === 'running' ? 'the work goes on' : 'it holds nothing up';
  if (question.kind !== 'model-failure') return undefined;
  if (engine !== 'up' || state.problem || files.state.paused) return 'tried again on resuming';
  const left = question.outage.retryAt - now;
  return left > 0 ? `next try in ${formatDuration(left)}` : 'trying again now';
}
