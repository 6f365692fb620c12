// The longer text that goes with some questions, and the Human's edits to it.

import { UsageError } from '../../base/errors.ts';
import { assign } from '../../base/record.ts';
import { plainText } from '../../base/text.ts';
import type { Question } from '../../memory/question.ts';
import type { State } from '../../memory/state.ts';
import { errandOf, type Files } from '../files.ts';
import type { OrderOf } from '../order.ts';
import { wholeReport } from '../reports.ts';
import type { Ruling } from '../ruling.ts';
import { topicsIn } from './debate.ts';
import { decisionsIn, proposalFaults, readCards, replacedBy, sideEffectsOf, unsetOf } from './proposal.ts';
import { objection } from './releasing.ts';

const MAX_DOCUMENT = 256 * 1024;

/** All that an answer to the question agrees to, or is about. */
export function documentOf({ state, config }: Files, question: Question): string | undefined {
  const errand = errandOf(state, question.step);
  const { kind, role } = question;
  const report = errand && (kind === 'findings' || (kind === 'not-ready' && role)) ? objection(errand) : undefined;
  if (report) return wholeReport(report);
  const text = editableOf(state, question);
  const proposal = kind === 'plan' && errand?.proposal;
  if (!proposal) return text;
  return [...sideEffectsOf({ ...proposal, ...unsetOf(config, proposal) }), '', text].join('\n').trim();
}

export function editableOf(state: State, { step, kind }: Question): string | undefined {
  const errand = errandOf(state, step);
  if (kind === 'topics') return errand?.topics.map((topic) => `- ${topic}`).join('\n');
  if (kind === 'release') return errand?.reports.at(-1)?.text;
  if (kind === 'plan') return errand?.proposal?.cards;
  return kind === 'design' ? errand?.proposal?.decisions : undefined;
}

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

export function amend(files: Files, order: OrderOf<'amend'>): Ruling {
  const { state, plan } = files;
  const question = findEditable(state, order.id);
  const errand = errandOf(state, question.step);
  const { proposal, reports = [] } = errand ?? {};
  const [text, notes] = [plainText(order.words).trim(), reports.at(-1)];
  const refusal = (cause: string) => new UsageError(`The proposal is as it was. ${cause}`);
  if (text.length > MAX_DOCUMENT) throw refusal(`Yours is larger than the limit of ${MAX_DOCUMENT / 1024} KB.`);
  if (question.kind === 'release' && notes) {
    if (!text) throw refusal('The notes are empty.');
    notes.text = text;
  } else if (question.kind === 'topics' && errand) {
    const topics = topicsIn(text.split('\n'));
    if (topics.length === 0) throw refusal('The list is empty. Write one topic on each line.');
    errand.topics = topics;
  } else if (question.kind === 'design' && proposal) {
    if (text && (!/^#{1,2} /.test(text) || decisionsIn(text).some((each) => !each.text)))
      throw refusal('Each decision is a heading such as "## Store prices in cents" with text below it.');
    proposal.decisions = text;
  } else if (proposal) {
    const { cards } = readCards(plan, text);
    assign(proposal, { cards: text, replaces: replacedBy(plan, cards) });
    const faults = proposalFaults(files, proposal);
    if (faults.length > 0) throw refusal(faults.join('\n'));
    if (cards[0]?.line !== 1)
      throw refusal('It must start with a card, under a heading such as "## S1 — What to build".');
    question.text = `Your edit of the proposal: ${proposal.summary}`;
  }
  return { state, reply: `Saved. \`pitwall answer ${question.id} approve\` agrees to it.` };
}
