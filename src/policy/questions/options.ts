// How an open question and its options are put to the user.

import { UsageError } from '../../base/errors.ts';
import { the } from '../../base/text.ts';
import type { Config, Role } from '../../config/types.ts';
import { type ProjectState, titleOf } from '../context.ts';
import { situationOf } from '../jobs/find-context.ts';
import { giveErrand } from '../orders/errand-orders.ts';
import type { State } from '../state/state.ts';
import { offeredOptions } from './ask.ts';
import type { Option } from './kind.ts';
import { kindOfQuestion, type Question } from './table.ts';

/** By name, those that it has now. */
export function openOptions(files: ProjectState, question: Question): Map<string, Option<Question>> {
  const rules = kindOfQuestion(question);
  const names = rules.followsSettings
    ? offeredOptions(situationOf(files, question, question.askedAt), rules, question)
    : question.options;
  const own = Object.entries(rules.options).filter(([name]) => names.includes(name));
  const isStuck = 'stuck' in question && question.stuck;
  const helpers = isStuck
    ? [...files.config.roles.values()].filter(({ offeredOn }) => offeredOn.includes('stuck'))
    : [];
  return new Map([
    ...own,
    ...helpers.map((role) => [`ask-${role.name}`, consulting(role, rules.options.retry)] as const),
  ]);
}

export const optionsOf = (files: ProjectState, question: Question): string[] => [
  ...openOptions(files, question).keys(),
];

export const questionTitle = (question: Question, config: Config): string =>
  withRole(kindOfQuestion(question).title, question, config);

/** As the user is asked it now. */
export type PutQuestion = Question & {
  title: string;
  choices: { name: string; label: string; detail?: string; note?: 'needed' | 'wanted' }[];
  document?: string;
  isEditable: boolean;
};

export function putToUser(files: ProjectState, question: Question): PutQuestion {
  const { state, config } = files;
  const choices = [...openOptions(files, question)].map(([name, option]) => ({
    name,
    label: withRole(option.label, question, config),
    detail: option.detail?.(config, question),
    note: option.needsNote ? ('needed' as const) : option.wantsNote && ('wanted' as const),
  }));
  return {
    ...question,
    options: choices.map(({ name }) => name),
    title: questionTitle(question, config),
    choices,
    document: documentOf(files, question),
    isEditable: editableOf(state, question) !== undefined,
  };
}

const consulting = ({ name, title }: Role, retry: Option<Question> | undefined): Option<Question> => ({
  label: `Have ${the(title)} look into it, then go on`,
  isNoteForCard: retry?.isNoteForCard,
  apply(situation, answer) {
    const { step, now } = situation;
    retry?.apply(situation, answer);
    const words = `${step} cannot go on. Find out why, and say what its next worker should do.\n${answer.question.text}`;
    giveErrand(situation, { type: 'errand', kind: 'ask', role: name, step, words }, now);
  },
});

export const withRole = (text: string, { role }: Question, config: Config): string =>
  text.replace('{role}', () => (role ? titleOf(config, role) : 'A worker'));

/** All that an answer to the question agrees to, or is about. */
export const documentOf = (files: ProjectState, question: Question): string | undefined =>
  kindOfQuestion(question).document?.(files, question) ?? editableOf(files.state, question) ?? question.whole;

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
