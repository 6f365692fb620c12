import * as z from 'zod';
import type { Config } from '../../config/types.ts';
import type { JobContext, ProjectState, Situation } from '../context.ts';
import type { OrderOutcome } from '../orders/apply-order.ts';
import type { State } from '../state/state.ts';
import type { NoFields, OfKind } from '../state/values.ts';

/** Those of every question. Each kind adds its own. */
export const questionFields = {
  id: z.string(),
  step: z.string(),
  /** Where the step has several attempts, the one that it is about. */
  attempt: z.number().optional(),
  role: z.string().optional(),
  text: z.string(),
  /** All of a text that is too long to be the question. */
  whole: z.string().optional(),
  options: z.array(z.string()).min(1),
  askedAt: z.number(),
};

export interface Answer<Asked> {
  question: Asked;
  /** The user's words, if they gave any. */
  note?: string;
  /** For what the answer changes outside the state. */
  outcome: AnswerOutcome;
}

export interface AnswerOutcome extends Omit<OrderOutcome, 'reply' | 'record'> {
  /** What the yes covers, for the reply and the record. */
  covers?: string;
  /** The text that it overwrites. */
  replaced?: string;
}

/** In a label, `{role}` stands for the title of the question's role. */
export interface Option<Asked> {
  label: string;
  detail?(config: Config, question: Asked): string | undefined;
  /** Without it, the option is always offered. */
  when?(situation: Situation, question: Asked): boolean;
  /** It is refused without the user's words, with this request for them; or it means little without them. */
  needsNote?: string;
  wantsNote?: true;
  /** The note is about the work, and is written into the card. */
  isNoteForCard?: true;
  /** It allows nothing, so DECISIONS.md gets no authorization. */
  allowsNothing?: true;
  apply(situation: Situation, answer: Answer<Asked>): void;
}

export interface QuestionRules<Asked, Options extends string = string> {
  title: string;
  /** With `job-not-lane` another step may use the lane meanwhile. */
  holds: 'job' | 'job-not-lane' | 'nothing';
  options: Record<Options, Option<Asked>>;
  /** Its options follow the settings, which the user may change while it is open. */
  followsSettings?: true;
  /** Several can be open on one job. */
  several?: true;
  /** Finding out whether it still applies costs no tokens. A new `run` does, and a beat too unless that is for the user. */
  recheckedBy?: 'run' | 'run-or-beat';
  /** When the job tries again with no answer, if it does. */
  retryAt?(situation: Situation, question: Asked): number | undefined;
  /** For one that follows from the files alone: when it is asked, and when it ends by itself. */
  arises?(context: JobContext): Details<Asked> | undefined;
  isMended?(files: ProjectState, question: Asked): boolean;
  /** One job asks it, and the others wait. */
  isProjectWide?: true;
  outlivesJob?(question: Asked): boolean;
  /** What DECISIONS.md gets in place of its text. That file is committed, so it must get no output and no weakness. */
  record?(question: Asked): string | undefined;
  /** What the job's workers are told of the user's note, if not just the note. */
  noteForWorkers?(situation: Situation, question: Asked, note: string): string | undefined;
  /** A text that the user may edit before they agree. `save` changes a draft, or gives the reason why not. */
  draft?: {
    read(state: State, question: Asked): string | undefined;
    save(files: ProjectState, question: Asked, text: string): string | undefined;
  };
  /** All that an answer agrees to, or is about, if that is not just the draft. */
  document?(files: ProjectState, question: Asked): string | undefined;
}

/** One kind of question. `all.ts` lists them. */
export interface QuestionKind<Name extends string, Options extends string, Fields extends z.ZodRawShape = NoFields>
  extends QuestionRules<OfKind<Name, typeof questionFields, Fields>, Options> {
  name: Name;
  /** What STATE.yaml holds of it beside `questionFields`. */
  fields: Fields;
}

/** What the one who asks a question gives. */
export type Details<Asked> = Omit<Asked, 'id' | 'kind' | 'step' | 'attempt' | 'whole' | 'options' | 'askedAt'>;
