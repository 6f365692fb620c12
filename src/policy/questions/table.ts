import type { JobContext } from '../context.ts';
import type { Job } from '../jobs/kind.ts';
import type { State } from '../state/state.ts';
import { type EntryOf, tableOf } from '../state/values.ts';
import * as all from './all.ts';
import { asked, type NewQuestion } from './ask.ts';
import type { QuestionRules, questionFields } from './kind.ts';

export type Question = EntryOf<typeof all, typeof questionFields>;
export type QuestionOf<Kind extends Question['kind']> = Extract<Question, { kind: Kind }>;

export const QUESTION_KINDS: (QuestionRules<Question> & { name: Question['kind'] })[] = Object.values(all);

export const kindOfQuestion = tableOf(QUESTION_KINDS);

/** The journal may name a kind of another version. */
export const holds = (question: Pick<Question, 'kind'>): boolean => kindOfQuestion(question)?.holds !== 'nothing';

/** A model failure comes last, since it lets the job try again by the clock and no other question does. */
export function holdingQuestion(state: State, step: string): Question | undefined {
  const holding = state.questions.filter((question) => question.step === step && holds(question));
  return holding.find(({ kind }) => kind !== 'model-failure') ?? holding[0];
}

/** The first that the files call for as they are. */
export function questionFromFiles(context: JobContext): NewQuestion | undefined {
  for (const kind of QUESTION_KINDS) {
    const details = kind.arises?.(context);
    if (details) return asked(kind, details).question;
  }
  return undefined;
}

/** Changes a draft. */
export function leaveLanesIfHeld({ questions }: State, job: Job): void {
  if (!questions.some((each) => each.step === job.id && kindOfQuestion(each).holds === 'job-not-lane')) return;
  for (const attempt of job.attempts) if (attempt.runs.length === 0) attempt.lane = undefined;
}
