// The longer text that goes with some questions, and the Human's edits to it.

import { UsageError } from '../../base/errors.ts';
import { plainText } from '../../base/text.ts';
import type { ProjectState } from '../context.ts';
import type { OrderOutcome } from '../orders/apply-order.ts';
import type { OrderOf } from '../orders/order.ts';
import type { State } from '../state/state.ts';
import type { Question } from './table.ts';
import { kindOfQuestion } from './table.ts';

const MAX_DOCUMENT = 256 * 1024;

/** All that an answer to the question agrees to, or is about. */
export const documentOf = (files: ProjectState, question: Question): string | undefined =>
  kindOfQuestion(question).document?.(files, question) ?? editableOf(files.state, question);

export const editableOf = (state: State, question: Question): string | undefined =>
  kindOfQuestion(question).draft?.read(state, question);

/** The question with this ID or, without one, the only one that has something to edit. */
export function findEditable(state: State, id?: string): Question {
  const all = state.questions.filter((question) => editableOf(state, question) !== undefined);
  const [question, other] = all.filter(
    (each) => !id || [each.id, each.step].some((name) => name.toLowerCase() === id.toLowerCase()),
  );
  if (!question)
    throw new UsageError(
      id ? `${id} is no open proposal.` : 'No proposal waits for you. `pitwall plan "goal"` asks for one.',
    );
  if (other) throw new UsageError(`Name one of the proposals: ${all.map((each) => each.id).join(', ')}.`);
  return question;
}

export function amend(files: ProjectState, order: OrderOf<'amend'>): OrderOutcome {
  const question = findEditable(files.state, order.id);
  const text = plainText(order.words).trim();
  const refusal =
    text.length > MAX_DOCUMENT
      ? `Yours is larger than the limit of ${MAX_DOCUMENT / 1024} KB.`
      : kindOfQuestion(question).draft?.save(files, question, text);
  if (refusal) throw new UsageError(`The proposal is as it was. ${refusal}`);
  return { state: files.state, reply: `Saved. \`pitwall answer ${question.id} approve\` agrees to it.` };
}
