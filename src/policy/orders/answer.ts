import { UsageError } from '../../base/errors.ts';
import { listOf, plainText } from '../../base/text.ts';
import { cardOf, errandOf, type ProjectState } from '../context.ts';
import { situationOf } from '../jobs/find-context.ts';
import { withdraw } from '../questions/ask.ts';
import type { AnswerOutcome } from '../questions/kind.ts';
import { findEditable, openOptions, questionTitle, withRole } from '../questions/options.ts';
import { kindOfQuestion, type Question } from '../questions/table.ts';
import { addNote } from '../stages/notes.ts';
import { setbacksOf } from '../state/setbacks.ts';
import type { State } from '../state/state.ts';
import type { OrderOutcome } from './apply-order.ts';
import type { OrderOf } from './order.ts';

const MAX_DOCUMENT = 256 * 1024;

/** Changes a draft of the state. */
export function answer(files: ProjectState, order: OrderOf<'answer'>, now: number): OrderOutcome {
  const { state, config } = files;
  const question = findQuestion(state, order.id);
  const { id, step } = question;
  const options = openOptions(files, question);
  const option = options.get(order.option);
  if (!option)
    throw new UsageError(`${id} has no option "${order.option}". Choose one of: ${[...options.keys()].join(', ')}.`);
  const note = order.words || undefined;
  if (option.needsNote && !note) throw new UsageError(`${option.needsNote}: pitwall answer ${id} ${order.option} "…"`);
  const label = withRole(option.label, question, config);

  const rules = kindOfQuestion(question);
  const situation = situationOf(files, question, now);
  const { job, attempt } = situation;
  const outcome: AnswerOutcome = {};
  withdraw(state, (each) => each === question);
  if (job) setbacksOf({ job, attempt }).failover.outage = undefined;
  option.apply(situation, { question, note, outcome });
  const handedOn = note && (rules.noteForWorkers ? rules.noteForWorkers(situation, question, note) : note);
  // What the user tells a specialist about a step is for that step's workers too.

  const card = option.isNoteForCard && cardOf(files.plan, errandOf(state, step)?.about ?? step);
  if (card && handedOn) outcome.notes = [{ id: card.id, text: handedOn }];
  if (job && handedOn && card?.id !== step) addNote(job, handedOn);

  const { covers, replaced, ...changes } = outcome;
  const said = `${order.option} (${covers ? `${label}: ${covers}` : label})`;
  const record = {
    title: `${step}: ${questionTitle(question, config)}`,
    step,
    question: rules.record ? rules.record(question) : question.text,
    answer: said,
    words: note,
    replaced,
  };
  // Trying again allows nothing new.
  const isRoutine = option.allowsNothing || (order.option === 'retry' && !note);
  return { ...changes, reply: `${id} answered: ${said}.`, record: isRoutine ? undefined : record };
}

export function amend(files: ProjectState, order: OrderOf<'amend'>): OrderOutcome {
  const question = findEditable(files.state, order.id);
  const text = plainText(order.words).trim();
  const refusal =
    text.length > MAX_DOCUMENT
      ? `Yours is larger than the limit of ${MAX_DOCUMENT / 1024} KB.`
      : kindOfQuestion(question).draft?.save(files, question, text);
  if (refusal) throw new UsageError(`The proposal is as it was. ${refusal}`);
  return { reply: `Saved. \`pitwall answer ${question.id} approve\` agrees to it.` };
}

function findQuestion({ questions }: State, id: string): Question {
  const question = questions.find((each) => each.id.toLowerCase() === id.toLowerCase());
  if (question) return question;
  const open = questions.map((each) => each.id);
  const others = open.length > 0 ? `Open: ${listOf(open, 20)}.` : 'Nothing waits for you.';
  throw new UsageError(`There is no open question ${id}. ${others}`);
}
