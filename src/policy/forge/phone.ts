// Open questions on the pull request, and the comments that answer them.

import { forgeCode, forgeText } from '../../memory/markdown/for-forge.ts';
import { jobOf, type ProjectState } from '../context.ts';
import type { OrderOf } from '../orders/order.ts';
import { putToUser } from '../questions/options.ts';
import { kindOfQuestion, type Question } from '../questions/table.ts';
import type { Post } from '../state/forge.ts';
import type { Remark, Sight } from './sight.ts';

/** Any other kind grants access, agrees to commands or tells of weaknesses, or has not been thought about. */
const ANSWERED_FROM_AFAR: Question['kind'][] = [
  ...(['model-failure', 'limit', 'budget', 'council', 'blocked', 'no-result', 'stopped', 'error'] as const),
  ...(['baseline', 'gate', 'service', 'dispute', 'objection', 'empty-change', 'no-red', 'scope', 'card'] as const),
  ...(['landing', 'planning', 'ci', 'their-commits', 'forge'] as const),
];

/** Whoever has write access can edit the user's comments. A forge may touch one just after it is made. */
const UNEDITED_MS = 1000;
const MAX_LINES = 20;

const questionKey = ({ id, askedAt }: Question): string => `question:${id}:${askedAt}`;

export const commandKey = ({ id }: Remark): string => `command:${id}`;

function staysAtMachine({ state, config }: ProjectState, question: Question): boolean {
  const job = jobOf(state, question.step);
  const objectors = [...(job?.attempts.flatMap(({ findings }) => findings) ?? []), ...(job?.objections ?? [])];
  const roles = [question, ...objectors, ...(job?.facts ?? [])].flatMap(({ role }) => role ?? []);
  return (
    !ANSWERED_FROM_AFAR.includes(question.kind) ||
    ('access' in question && question.access !== undefined) ||
    job?.kind === 'audit' ||
    roles.some((role) => config.roles.get(role)?.duties.audit) ||
    state.audits.some(({ step }) => step === question.step)
  );
}

export const questionPosts = (files: ProjectState): Post[] =>
  files.state.forge.postsQuestions
    ? files.state.questions.map((question) => ({ key: questionKey(question), text: describe(files, question) }))
    : [];

function describe(files: ProjectState, question: Question): string {
  const { id, step } = question;
  if (staysAtMachine(files, question)) return `**${id}** waits for an answer at the machine.`;
  const { title, choices } = putToUser(files, question);
  // What may be committed may be posted: it has no output and no weakness.
  const { record } = kindOfQuestion(question);
  const lines = ((record ? record(question) : question.text) ?? '').split('\n').slice(0, MAX_LINES);
  const options = choices.map(
    ({ name, label, note }) =>
      `- ${forgeCode(`/pitwall answer ${id} ${name}${note ? ' NOTE' : ''}`)}: ${forgeText(label)}`,
  );
  const quoted = lines.map((line) => `> ${forgeText(line, 1000)}`);
  return [`**${id} · ${forgeText(step)} · ${forgeText(title)}**`, quoted.join('\n'), options.join('\n')].join('\n\n');
}

/** The order that a comment gives, or why it gives none. */
export function readCommand(files: ProjectState, command: Remark, { posted }: Sight): OrderOf<'answer'> | string {
  const [, typed, option, words = ''] = /^\/pitwall\s+answer\s+(Q\d+)\s+(\S+)\s*(.*)$/is.exec(command.text) ?? [];
  if (!files.state.forge.postsQuestions) return 'Answers are not taken here. `pitwall pr --questions on` allows them.';
  if (!typed || !option) return 'Write `/pitwall answer QUESTION OPTION`, and any note after it.';
  if ((command.editedAt ?? command.at) - command.at > UNEDITED_MS) return 'This comment was edited. Write a new one.';
  const id = typed.toUpperCase();
  const question = files.state.questions.find((each) => each.id === id);
  // An ID can be given again, so an answer must follow its question.
  if (!question || command.at < (posted.get(questionKey(question)) ?? Number.POSITIVE_INFINITY))
    return `There is no open question ${id} above this comment.`;
  if (staysAtMachine(files, question)) return `${id} can be answered only at the machine.`;
  return { type: 'answer', id, option: option.toLowerCase(), words: words.trim().replace(/^["“](.*)["”]$/s, '$1') };
}
