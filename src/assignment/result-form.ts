// How a worker is told to answer, by its role's output.

import { fieldsOf, type OutputKind, type ResultField } from '../base/contract.ts';
import { oneLine } from '../base/text.ts';
import { canBeStage } from '../config/roles/traits.ts';
import type { Role } from '../config/types.ts';
import { bullets } from '../memory/markdown/write.ts';
import type { JobContext } from '../policy/context.ts';
import { PROPOSABLE } from '../policy/errands/talk.ts';
import { MAX_NOTE } from '../policy/stages/handoff-notes.ts';
import { stageOf } from '../policy/stages/profile.ts';
import { helpersOf } from '../policy/stages/side-tasks.ts';
import type { Sitting } from '../policy/state/council.ts';
import { withoutIssueNumbers } from './issue-numbers.ts';

const PASS_OR_BLOCK = ['verdict: "pass", or "block" with a question', 'summary: one sentence'];

const USAGES = Object.entries(PROPOSABLE).map(([command, args]) => `${command} ${args}`.trim());

const FIELDS: Record<OutputKind, string[]> = {
  result: [
    'verdict: "pass", "revise" or "block"',
    'summary: what you did or found, in a few sentences',
    'evidence: [{id, ref, note}] for each ID under Prove. A ref is path:line, or a test, symbol or gate by name. Pitwall checks that each exists, and rejects a pass without them.',
    'findings: [{ids, ref, problem, fix}] with revise, else []',
    'doubts: a list of what you could not check, or want a person to see',
    'question: with block, what you need',
  ],
  message: PASS_OR_BLOCK,
  report: [
    'verdict: "pass"; "revise" if you judge and object; or "block" with a question',
    'summary: your conclusion, in a sentence or two',
    'report: Markdown of up to 1,500 words, for readers who did not see you work',
    'findings: [{ref, problem, fix}] for each thing that should become a card of its own, else []',
  ],
  brief: [
    ...PASS_OR_BLOCK,
    'report: the brief, in Markdown',
    'requirements: a list of sentences, each of which can be checked against the change',
  ],
  plan: [
    ...PASS_OR_BLOCK,
    'questions: [{question, recommended}], up to five. With these, leave out all that follows.',
    'cards: [{id, title, goal, dependsOn: [id], targets: [path], do: [text], gates: [{command} or {check}], judgments: [text]}], and where needed risk ("high"), profile and role. A command is one shell line that must exit 0; a check says what a Tester does and sees. An unfinished card\'s ID rewrites that card.',
    'decisions: [{title, text}] for choices of design that bind every worker',
    'drops: IDs of unfinished cards that are no longer wanted',
    'context: a few lines that every worker should know of the project, if it has none yet: its layout, habits and how to test',
    'setup, gates: a command and a list of commands, only for a project that has none',
  ],
  triage: [...PASS_OR_BLOCK, 'kind: one of the kinds above', 'roles: the names of up to four roles to start from'],
  topics: [...PASS_OR_BLOCK, 'topics: a list of up to twelve short phrases'],
  vote: [
    'verdict: "pass"',
    'debate: true or false',
    'summary: the topic that it touches, or why none, in one sentence',
  ],
  critique: [
    'verdict: "pass"',
    'best: the letter of the best draft',
    'summary: why, and what you still hold against it, in a sentence or two',
    'report: for each draft by its letter, what it gets right and wrong, in up to 500 words in all',
  ],
  talk: [
    'verdict: "pass"',
    'summary: one sentence',
    'report: your answer to the user, in Markdown',
    `commands: [{argv, why}] to propose, where argv is a list of words such as ["skip", "S4"]. They are: ${USAGES.join('; ')}.`,
    'checkpoint: up to 200 words that could stand for the whole conversation, this turn and the earlier checkpoint included: what was settled, and what is open',
  ],
};

interface Occasion {
  sitting?: Sitting;
  mends?: string;
  proves: string[];
  /** They show the style of a commit message, for a role that is to write one. */
  subjects?: string[];
}

export function resultForm(context: JobContext, role: Role, occasion: Occasion): string {
  const { subjects, proves } = occasion;
  const style = subjects?.slice(0, 2).map((subject) => `"${oneLine(withoutIssueNumbers(subject, ''), 72)}"`);
  const commit = style ? [`commit: a message for the whole step, in the style of ${style.join(', ')}`] : [];
  const lines = [...FIELDS[role.output], ...commit, ...extraFields(context, role, occasion).values()];
  if (role.output === 'report' && proves.length > 0) lines.push('The report answers each ID under Prove by name.');
  return `End with one JSON object, or give it to your result tool if you have one:\n${bullets(lines)}`;
}

export const fieldsFor = (context: JobContext, role: Role, occasion: Occasion): ResultField[] => [
  ...fieldsOf(role.output),
  ...extraFields(context, role, occasion).keys(),
];

/** The fields that the occasion adds to the role's own, each with what the worker is told of it. */
function extraFields(context: JobContext, role: Role, { sitting, mends }: Occasion): Map<ResultField, string> {
  const stage = context.job.kind === 'step' && canBeStage(role) ? stageOf(context, role.name) : undefined;
  const helpers = stage && !sitting ? helpersOf(context, role.name) : [];
  const fields = new Map<ResultField, string>();
  if (stage)
    fields.set(
      'handoff',
      `handoff (${stage.note ? 'required' : 'optional'}): {read, settled, assumed, open, leftOut: [{what, why}]}, lists for the next role, in under ${MAX_NOTE} characters`,
    );
  if (helpers.length > 0)
    fields.set(
      'sideTask',
      `sideTask: with block, {role, request} has ${helpers.join(' or ')} find something out before you go on`,
    );
  if (stage && !sitting && (role.writes === 'targets' || mends) && context.card?.targets.length)
    fields.set('paths', 'paths: with block, any outside your bounds that you need');
  if (sitting === 'combine') fields.set('beats', 'beats: [{draft, criterion}], one for the letter of each draft');
  return fields;
}
