import * as z from 'zod';
import { errandOfKind, type Situation } from '../../context.ts';
import { firstLine } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';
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
      apply: (situation, { question, note }) => keepAnswer(situation, question, [question.recommended, note]),
    },
    answer: {
      label: 'Answer in a note',
      needsNote: 'Give your answer',
      apply: (situation, { question, note }) => keepAnswer(situation, question, [note]),
    },
    drop: STOP_PLANNING,
  },
  // The planner reads it among the answers.
  noteForWorkers: () => undefined,
};

function keepAnswer({ state, step }: Situation, question: { text: string }, parts: (string | undefined)[]): void {
  const answer = parts.filter(Boolean).join(' And: ');
  errandOfKind(state, step, 'plan')?.answers.push({ question: firstLine(question), answer });
}
