// How an open question and its options are put to the Human.

import { the } from '../../base/text.ts';
import type { Config, Role } from '../../config/types.ts';
import type { ProjectState } from '../context.ts';
import { titleOf } from '../context.ts';
import { situationOf } from '../jobs/find-context.ts';
import { giveErrand } from '../orders/errand-orders.ts';
import { offeredOptions } from './ask.ts';
import { documentOf, editableOf } from './documents.ts';
import type { Option } from './kind.ts';
import type { Question } from './table.ts';
import { kindOfQuestion } from './table.ts';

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

/** As the Human is asked it now. */
export type PutQuestion = Question & {
  title: string;
  choices: { name: string; label: string; detail?: string; note?: Option<Question>['note'] }[];
  document?: string;
  isEditable: boolean;
};

export function putToHuman(files: ProjectState, question: Question): PutQuestion {
  const { state, config } = files;
  const choices = [...openOptions(files, question)].map(([name, option]) => ({
    name,
    label: withRole(option.label, question, config),
    detail: option.detail?.(config, question),
    note: option.note,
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
  apply(situation, answer) {
    const { step, now } = situation;
    retry?.apply(situation, answer);
    const words = `${step} cannot go on. Find out why, and say what its next worker should do.\n${answer.question.text}`;
    giveErrand(situation, { type: 'errand', kind: 'ask', role: name, step, words }, now);
  },
});

export const withRole = (text: string, { role }: Question, config: Config): string =>
  text.replace('{role}', () => (role ? titleOf(config, role) : 'A worker'));
