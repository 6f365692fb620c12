import { clip, listOf, oneLine } from '../../base/text.ts';
import type { Role } from '../../config/types.ts';
import type { Decision } from '../../memory/decisions.ts';
import { isStuck } from '../../policy/attempts.ts';
import type { Work } from '../../policy/files.ts';
import { gatesOf } from '../../policy/gates.ts';
import { itemsOf } from '../../policy/items.ts';
import { isEvaluator } from '../../policy/profile.ts';
import { standingHandoffs } from '../../policy/standing.ts';
import type { Background } from './background.ts';
import { changeSoFar, earlierAttempts, humansNotes } from './history.ts';
import { bullets, fenced, section } from './markdown.ts';

const MAX_CONTEXT = 32_000;
const MAX_DECISIONS = 6000;

/** All that a worker is told. Nothing in it grows with the plan. */
export function writeAssignment(
  work: Work,
  role: Role,
  proves: string[],
  { decisions, diff, subjects, surroundings }: Background,
): string {
  const { plan, card, job } = work;
  const refusal = role.output === 'message' && job.message.refusal;
  const parts = [
    `# ${role.title}: ${card.id} — ${oneLine(card.title)}`,
    role.contract.trim(),
    advice(work, role),
    section('Project', clip(plan.context.trim(), MAX_CONTEXT)),
    section('Decisions that apply', decisionsText(decisions)),
    section('Card', fenced(card.text, 'markdown')),
    humansNotes(work),
    changeSoFar(work, role, diff),
    earlierAttempts(work, role),
    section('The refusal', refusal && fenced(refusal)),
    surroundings,
    section('Bounds', bounds(work, role)),
    section('Prove', role.output === 'result' && toProve(work, role, proves)),
    section('Result', resultForm(role, subjects)),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

/** Advice that helps a first try gets in the way of a worker that is stuck. */
function advice({ job }: Work, { advice }: Role): string | undefined {
  if (isStuck(job)) return undefined;
  return job.findings.length > 0 ? advice.revised : advice.first;
}

function decisionsText(decisions: Decision[]): string {
  let room = MAX_DECISIONS;
  const whole = decisions.filter(({ text }) => {
    const fits = text.length <= room;
    if (fits) room -= text.length;
    return fits;
  });
  const rest = decisions
    .filter((decision) => !whole.includes(decision))
    .map(({ id, title }) => `${id} (${oneLine(title, 60)})`);
  return [
    whole.length > 0 && fenced(whole.map(({ text }) => text).join('\n\n'), 'markdown'),
    rest.length > 0 && `More in .pitwall/DECISIONS.md: ${listOf(rest, 8)}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function bounds({ card, config, job }: Work, role: Role): string {
  const targets = [...card.targets, ...job.widened, ...job.conflicts];
  const writable = {
    targets:
      card.targets.length > 0
        ? `Change only ${listOf(targets, 20)} and tests.`
        : 'You may change any file of the project.',
    tests: `Write only files that match ${listOf(config.tests, 8)}.`,
    docs: 'Change only documentation.',
    nothing: 'Change no file: that would void your verdict.',
  }[role.writes];
  const held = ['.pitwall/', ...config.protected, ...(role.writes === 'targets' ? job.protectedTests : [])];
  const gates = gatesOf(card, config).map((command) => `\`${oneLine(command, 120)}\``);
  const lines = [
    role.writes === 'nothing' ? writable : `${writable} Never change ${listOf(held, 12)}. Other changes are undone.`,
    role.writes === 'targets' &&
      job.protectedTests.length > 0 &&
      'A protected test showed a fault. If the test itself is wrong, answer `block` and say why.',
    role.writes !== 'nothing' && gates.length > 0 && `Main's gates: ${listOf(gates, 8)}.`,
    'Stay in this folder. Do not commit, stash, branch or push, and start no other agent. Nobody reads your questions before you end.',
  ];
  return bullets(lines.filter((line) => line !== false));
}

function toProve({ card, job }: Work, role: Role, proves: string[]): string {
  if (proves.length === 0) return 'No item is yours to prove; your verdict is on the whole change.';
  const items = itemsOf(card, job).filter(({ id }) => proves.includes(id));
  const alone = standingHandoffs(job, card).some((handoff) => handoff.role === role.name);
  return [
    bullets(items.map(({ id, kind, text }) => (kind === 'checks' ? `${id}: ${oneLine(text)}` : id))),
    alone && 'Answer these alone; the rest has been judged.',
  ]
    .filter(Boolean)
    .join('\n');
}

function resultForm(role: Role, subjects: string[]): string {
  const style = subjects
    .slice(0, 2)
    .map((subject) => `"${oneLine(subject, 72)}"`)
    .join(', ');
  const commit = `- commit: a message for the whole step, in the style of ${style}`;
  const opening = 'End with one JSON object, or give it to your result tool if you have one:';
  if (role.output === 'message')
    return [opening, '- verdict: "pass", or "block" with a question', '- summary: one sentence', commit].join('\n');
  return [
    opening,
    '- verdict: "pass", "revise" or "block"',
    '- summary: what you did or found, in a few sentences',
    '- evidence: [{id, ref, note}] for each ID under Prove. A ref is path:line of a file that would land, or the ID of a command gate on the card. Main checks each, and rejects a pass without them.',
    '- findings: [{ids, ref, problem, fix}] with revise, else []',
    '- question: with block, what you need',
    ...(isEvaluator(role) ? [] : [commit]),
  ].join('\n');
}
