import { isDeepStrictEqual } from 'node:util';
import { without } from '../base/data.ts';
import { capitalised, listOf, oneLine, the } from '../base/text.ts';
import { DEFAULT_TESTS } from '../config/defaults.ts';
import { canBeStage, leavesWork } from '../config/roles/traits.ts';
import type { Config, Role } from '../config/types.ts';
import { bullets, fenced, joinParagraphs, section } from '../memory/markdown/write.ts';
import { contextFor } from '../memory/plan-context.ts';
import { type JobContext, titleOf, widenedPaths } from '../policy/context.ts';
import { gatesOf } from '../policy/gates/results.ts';
import { kindsOf } from '../policy/routing/admit.ts';
import { slipOf } from '../policy/runs/mending.ts';
import { isStuck } from '../policy/stages/failures.ts';
import { itemsOf, type StepItem } from '../policy/stages/items.ts';
import { isJudge, repairerOf, stageOf, stagesOf } from '../policy/stages/profile.ts';
import { peersOf, pendingStages, standingHandoffs } from '../policy/stages/standing.ts';
import type { Run } from '../policy/state/attempt.ts';
import { pointIfLong } from './attach.ts';
import type { Background } from './background.ts';
import { wholeContract } from './contract.ts';
import {
  changeSoFar,
  doubtsSoFar,
  earlierAttempts,
  notesHandedOn,
  stepsPast,
  theBriefs,
  usersNotes,
} from './history.ts';
import { racePart } from './race.ts';
import { resultForm } from './result-form.ts';
import { survivorsPart } from './survivors.ts';

// A requirement or a note stands whole further up.
const MAX_ITEM = 600;

/** All that a worker is told. Nothing in it grows with the plan. */
export function writeAssignment(
  context: JobContext,
  role: Role,
  { proves, sitting, mends }: Pick<Run, 'proves' | 'sitting' | 'mends'>,
  { decisions, diff, subjects, matter, council, surroundings }: Background,
  runFolder: string,
): string {
  const { step, plan, subject, card, attempt, config } = context;
  const joined = (parts: (string | false | undefined)[]) =>
    `${joinParagraphs(parts.map((part) => part && pointIfLong(runFolder, part)))}\n`;
  const writesMessage =
    role.output === 'message' || (!sitting && role.name === repairerOf({ stages: stagesOf(context) }));
  const refusal = role.output === 'message' && attempt.message.refusal;
  const slip = slipOf(context, { mends });
  const head = [
    `# ${role.title}: ${step} — ${oneLine(subject.title)}`,
    slip ? role.contract : wholeContract(context, role),
  ];
  const theCard = section(context.errand ? 'Goal' : 'Card', fenced(card?.bareText ?? subject.text, 'markdown'));
  const occasion = { sitting, mends, proves, subjects: writesMessage ? subjects : undefined };
  const prove = section('Prove', (role.output === 'result' || proves.length > 0) && toProve(context, role, proves));
  const result = section('Result', resultForm(context, role, occasion));
  // These are meant to be cheap.
  if (slip)
    return joined([
      ...head,
      theCard,
      section('What it said', fenced(slip.said)),
      section('What is wrong with that', slip.cause),
      prove,
      result,
    ]);
  if (role.output === 'vote') return joined([...head, theCard, ...council, result]);
  if (role.output === 'triage')
    return joined([...head, theCard, triagePart(config), usersNotes(context), earlierAttempts(context, role), result]);
  return joined([
    ...head,
    !context.errand && role.mustProve && `You must prove: ${role.mustProve}`,
    ...lenses(context, role),
    advice(context, role),
    section('Project', role.output !== 'talk' && contextFor(plan, card)),
    decisions,
    ...(matter ?? [theCard]),
    stepsPast(context),
    ...theBriefs(context, role),
    notesHandedOn(context, role),
    usersNotes(context),
    changeSoFar(context, role, diff),
    survivorsPart(context, role),
    earlierAttempts(context, role),
    racePart(context, role),
    doubtsSoFar(context, role),
    section('The refusal', refusal && fenced(refusal)),
    ...council,
    ...(surroundings ?? []),
    section('Bounds', bounds(context, role)),
    prove,
    result,
  ]);
}

/** The contracts of the roles that augment this one. */
const lenses = (context: JobContext, { name }: Role): string[] =>
  (stageOf(context, name)?.with ?? [])
    .flatMap((other) => context.roles.get(other) ?? [])
    .map(({ title, contract }) => section(`In the same work, as ${title}`, contract));

/** Advice that helps a first try gets in the way of a worker that is stuck. */
function advice({ job, attempt }: JobContext, { advice }: Role): string | undefined {
  if (isStuck(job)) return undefined;
  return attempt.findings.length > 0 ? advice.revised : advice.first;
}

function bounds(context: JobContext, role: Role): string {
  const { card, config, job, attempt } = context;
  const named = card?.targets ?? [];
  const owing = pendingStages(context).map((stage) => stage.role);
  const beside = leavesWork(role) && !attempt.racer ? without(peersOf(context, role.name), role.name) : [];
  const peers = beside.filter((peer) => owing.includes(peer)).map((peer) => the(titleOf(config, peer)));
  const targets = [...named, ...widenedPaths(job), ...attempt.conflicts];
  const writable = {
    targets:
      named.length > 0 ? `Change only ${listOf(targets, 20)} and tests.` : 'You may change any file of the project.',
    tests: isDeepStrictEqual(config.tests, DEFAULT_TESTS)
      ? 'Write only tests, named and placed as is usual for the language: in a folder such as `test/`, `Foo.Tests/` or `src/androidTest/`, or named like `*.test.*`, `*_test.*`, `test_*.py` or `*Test.java`.'
      : `Write only files that match ${listOf(config.tests, 8)}.`,
    docs: 'Change only documentation.',
    scratch: 'Experiment freely in this folder. Whatever you change is discarded, so put what matters in your report.',
    nothing: context.sandbox.isOn
      ? 'Judge the files as they are. You may run tests; whatever changes in this folder is discarded.'
      : 'Change no file: that would void your verdict.',
  }[role.writes];
  const held = ['.pitwall/', ...config.protected, ...(role.writes === 'targets' ? attempt.protectedTests : [])];
  const gates = (card ? gatesOf(card, config) : config.gates).map((command) => `\`${oneLine(command, 120)}\``);
  const lines = [
    leavesWork(role) ? `${writable} Never change ${listOf(held, 12)}. Other changes are undone.` : writable,
    role.writes === 'targets' &&
      named.length > 0 &&
      card?.notes.length !== 0 &&
      "If the user's words call for other files, change those too, and Pitwall asks before they land.",
    role.writes === 'targets' &&
      attempt.protectedTests.length > 0 &&
      'Make the protected tests pass. If a test itself is wrong, answer `block` and say why.',
    peers.length > 0 && `${capitalised(listOf(peers))} works on this card at the same time, in another folder.`,
    role.writes !== 'nothing' && gates.length > 0 && `Pitwall's gates: ${listOf(gates, 8)}.`,
    'Stay in this folder. Do not commit, stash, branch or push, and start no other agent. Nobody reads your questions before you end.',
  ];
  return bullets(lines.filter((line) => line !== false));
}

function toProve({ card, subject, job, attempt }: JobContext, role: Role, proves: string[]): string {
  if (proves.length === 0)
    return `No item is yours to prove${role.judges ? '; your verdict is on the whole change' : ''}.`;
  const items = (card ? itemsOf(card, job, attempt) : []).filter(({ id }) => proves.includes(id));
  const alone = isJudge(role) && standingHandoffs(attempt, subject).some((handoff) => handoff.role === role.name);
  // The card says what its own items are.
  const isOnCard = ({ kind }: StepItem) => !['checks', 'requirements', 'notes'].includes(kind);
  const list = bullets(
    items.map((item) =>
      isOnCard(item)
        ? item.id
        : `${item.id}: ${oneLine(item.text, MAX_ITEM)}${item.kind === 'notes' ? ' (show that it was heeded)' : ''}`,
    ),
  );
  return alone ? `${list}\nAnswer these alone; the rest has been judged.` : list;
}

/** The kinds of task, and the roles that each may start from. */
function triagePart(config: Config): string {
  const entries = [...config.roles.values()].filter((role) => canBeStage(role) && role.kinds.length > 0);
  const lines = entries.map(
    ({ name, kinds, writes, when }) =>
      `${name} (${writes === 'targets' ? 'builds' : 'for'} ${kinds.join(', ')}): ${when}`,
  );
  return [section('Kinds of task', kindsOf(config).join(', ')), section('Roles', bullets(lines))].join('\n\n');
}
