import * as z from 'zod';
import { oneLine } from '../../../base/text.ts';
import { errandOfKind, type Situation } from '../../context.ts';
import { firstLine } from '../common-options.ts';
import type { Answer, QuestionKind } from '../kind.ts';
import type { Question } from '../table.ts';
import { STOP_PLANNING } from './proposal-options.ts';

const fields = { recommended: z.string() };

export const planningQuestion: QuestionKind<'planning', 'accept' | 'answer' | 'drop', typeof fields> = {
  name: 'planning',
  fields,
  title: '{role} asks',
  holds: 'job-not-lane',
  several: true,
  options: {
    accept: {
      label: 'Take the recommended answer',
      allowsNothing: true,
      apply: (situation, given) => keepAnswer(situation, given, [given.question.recommended, given.note]),
    },
    answer: {
      label: 'Answer in a note',
      needsNote: 'Give your answer',
      allowsNothing: true,
      apply: (situation, given) => keepAnswer(situation, given, [given.note]),
    },
    drop: STOP_PLANNING,
  },
  // The planner reads it among the answers.
  noteForWorkers: () => undefined,
};

function keepAnswer({ state, step, now }: Situation, given: Answer<Question>, parts: (string | undefined)[]): void {
  const question = firstLine({ text: given.question.whole ?? given.question.text });
  const answer = parts.filter(Boolean).join(' And: ');
  errandOfKind(state, step, 'plan')?.answers.push({ question, answer });
  const text = `${question}\nThe user's answer: ${answer}`;
  given.outcome.decisions = [{ title: oneLine(question, 120), text, scope: [{ id: step }], at: now }];
}
