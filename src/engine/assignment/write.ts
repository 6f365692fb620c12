import { isDeepStrictEqual } from 'node:util';
import { capitalised, clip, listOf, oneLine, the } from '../../base/text.ts';
import { DEFAULT_TESTS } from '../../config/defaults.ts';
import { leavesWork } from '../../config/traits.ts';
import type { Role } from '../../config/types.ts';
import type { Run } from '../../memory/job.ts';
import { isStuck } from '../../policy/attempts.ts';
import { peersOf } from '../../policy/beside.ts';
import { titleOf, type Work, without } from '../../policy/files.ts';
import { gatesOf } from '../../policy/gates.ts';
import { itemsOf } from '../../policy/items.ts';
import { profileOf, repairerOf, stageOf } from '../../policy/profile.ts';
import { debtsOf, standingHandoffs } from '../../policy/standing.ts';
import type { Background } from './background.ts';
import { changeSoFar, earlierAttempts, humansNotes, notesHandedOn, theBriefs } from './history.ts';
import { bullets, fenced, paragraphs, section } from './markdown.ts';
import { resultForm } from './result-form.ts';
import { triagePart } from './triage.ts';

const MAX_CONTEXT = 32_000;

/** All that a worker is told. Nothing in it grows with the plan. */
export function writeAssignment(
  work: Work,
  role: Role,
  { proves, sitting }: Pick<Run, 'proves' | 'sitting'>,
  { decisions, diff, subjects, matter, council, surroundings }: Background,
): string {
  const { plan, card, job, config } = work;
  const writesMessage =
    role.output === 'message' || (!sitting && role.name === repairerOf(profileOf(config, card, job)));
  const refusal = role.output === 'message' && job.message.refusal;
  const head = [`# ${role.title}: ${card.id} — ${oneLine(card.title)}`, role.contract.trim()];
  const theCard = section(work.errand ? 'Goal' : 'Card', fenced(card.text, 'markdown'));
  const result = section('Result', resultForm(work, role, { sitting, subjects: writesMessage ? subjects : undefined }));
  // These are meant to be cheap.
  if (role.output === 'vote') return joined([...head, theCard, council, result]);
  if (role.output === 'triage')
    return joined([...head, theCard, triagePart(config), humansNotes(work), earlierAttempts(work, role), result]);
  return joined([
    ...head,
    !work.errand && role.mustProve && `You must prove: ${role.mustProve}`,
    ...lenses(work, role),
    advice(work, role),
    section('Project', role.output !== 'talk' && clip(plan.context.trim(), MAX_CONTEXT)),
    decisions,
    matter ?? theCard,
    theBriefs(work, role),
    notesHandedOn(work, role),
    humansNotes(work),
    changeSoFar(work, role, diff),
    earlierAttempts(work, role),
    section('The refusal', refusal && fenced(refusal)),
    council,
    surroundings,
    section('Bounds', bounds(work, role)),
    section('Prove', (role.output === 'result' || proves.length > 0) && toProve(work, role, proves)),
    result,
  ]);
}

const joined = (parts: (string | false | undefined)[]): string => `${paragraphs(parts)}\n`;

/** The contracts of the roles that augment this one. */
const lenses = (work: Work, { name }: Role): string[] =>
  (stageOf(work, name)?.with ?? [])
    .flatMap((other) => work.config.roles.get(other) ?? [])
    .map(({ title, contract }) => section(`In the same work, as ${title}`, contract));

/** Advice that helps a first try gets in the way of a worker that is stuck. */
function advice({ job }: Work, { advice }: Role): string | undefined {
  if (isStuck(job)) return undefined;
  return job.findings.length > 0 ? advice.revised : advice.first;
}

function bounds(work: Work, role: Role): string {
  const { card, config, job } = work;
  const owing = debtsOf(work).map((debt) => debt.role);
  const beside = leavesWork(role) ? without(peersOf(work, role.name), role.name) : [];
  const peers = beside.filter((peer) => owing.includes(peer)).map((peer) => the(titleOf(config, peer)));
  const targets = [...card.targets, ...job.widened, ...job.conflicts];
  const writable = {
    targets:
      card.targets.length > 0
        ? `Change only ${listOf(targets, 20)} and tests.`
        : 'You may change any file of the project.',
    tests: isDeepStrictEqual(config.tests, DEFAULT_TESTS)
      ? 'Write only tests, named and placed as is usual for the language: in a folder such as `test/`, `Foo.Tests/` or `src/androidTest/`, or named like `*.test.*`, `*_test.*`, `test_*.py` or `*Test.java`.'
      : `Write only files that match ${listOf(config.tests, 8)}.`,
    docs: 'Change only documentation.',
    scratch: 'Experiment freely in this folder. Whatever you change is discarded, so put what matters in your report.',
    nothing: work.sandbox.isOn
      ? 'Judge the files as they are. You may run tests; whatever changes in this folder is discarded.'
      : 'Change no file: that would void your verdict.',
  }[role.writes];
  const held = ['.pitwall/', ...config.protected, ...(role.writes === 'targets' ? job.protectedTests : [])];
  const gates = gatesOf(card, config).map((command) => `\`${oneLine(command, 120)}\``);
  const lines = [
    leavesWork(role) ? `${writable} Never change ${listOf(held, 12)}. Other changes are undone.` : writable,
    role.writes === 'targets' &&
      job.protectedTests.length > 0 &&
      'Make the protected tests pass. If a test itself is wrong, answer `block` and say why.',
    peers.length > 0 && `${capitalised(listOf(peers))} works on this card at the same time, in another folder.`,
    role.writes !== 'nothing' && gates.length > 0 && `Main's gates: ${listOf(gates, 8)}.`,
    'Stay in this folder. Do not commit, stash, branch or push, and start no other agent. Nobody reads your questions before you end.',
  ];
  return bullets(lines.filter((line) => line !== false));
}

function toProve({ card, job }: Work, role: Role, proves: string[]): string {
  if (proves.length === 0)
    return `No item is yours to prove${role.judges ? '; your verdict is on the whole change' : ''}.`;
  const items = itemsOf(card, job).filter(({ id }) => proves.includes(id));
  const alone = standingHandoffs(job, card).some((handoff) => handoff.role === role.name);
  return [
    bullets(
      items.map(({ id, kind, text }) =>
        kind === 'checks' || kind === 'requirements' ? `${id}: ${oneLine(text)}` : id,
      ),
    ),
    alone && 'Answer these alone; the rest has been judged.',
  ]
    .filter(Boolean)
    .join('\n');
}
