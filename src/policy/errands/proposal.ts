// A proposal's cards and decisions: written from a model's result, and read as the plan's own reader would.

import type { ProposedCard, WorkerResult } from '../../base/contract.ts';
import { union, without } from '../../base/data.ts';
import { FileError, orUndefined, type Problem } from '../../base/errors.ts';
import { listOf, oneLine, plainText } from '../../base/text.ts';
import type { Config } from '../../config/types.ts';
import { cardHeadingOf } from '../../memory/cards/fields.ts';
import { looksRunnable } from '../../memory/cards/gate-commands.ts';
import { dependsOnLine, type ItemDraft, renderCard } from '../../memory/cards/render-card.ts';
import { codeSpan, joinParagraphs } from '../../memory/markdown/write.ts';
import type { Card, Plan } from '../../memory/plan.ts';
import { parsePlan } from '../../memory/steps.ts';
import { cardInAnyCase, cardOf, type ErrandContext, type ProjectState, unknownNameIn } from '../context.ts';
import { asksOnlyForReport, isJudge } from '../stages/profile.ts';
import type { Proposal } from '../state/errand.ts';
import { hasSeen, withFreeIds } from './unseen-cards.ts';

/** `faults` are what its author must mend. */
export function proposalFrom(
  files: ErrandContext<'plan'>,
  result: WorkerResult,
): { proposal: Proposal; faults: string[] } {
  const { plan, config, errand } = files;
  const { cards: proposed = [], decisions = [], drops = [], setup = '', gates = [] } = result;
  const drafts = withFreeIds(
    files,
    errand.seen,
    proposed.filter(({ id }) => isCardId(id)),
  ).map(withCommandsFound);
  const rendered = drafts.map((card, at) => renderProposed(card, drafts[at - 1]).join('\n'));
  const cards = joinParagraphs([asProse(result.context ?? ''), ...rendered]);
  const read = readCards(plan, cards);
  const proposal = {
    summary: oneLine(result.summary),
    cards,
    decisions: decisions.map(({ title, text }) => `## ${oneLine(title, 120)}\n\n${withoutHeadings(text)}`).join('\n\n'),
    replaces: replacedBy(plan, read.cards),
    drops: union(drops.map((id) => oneLine(id, 80))),
    seen: errand.seen,
    unused:
      config.gates.length > 0
        ? without(
            gates.map((gate) => oneLine(gate)),
            '',
            ...config.gates,
          )
        : [],
    ...unsetOf(config, { setup: oneLine(setup), gates: gates.map((gate) => oneLine(gate)).filter(Boolean) }),
  };
  const faults = [
    ...(proposed.length + decisions.length + drops.length === 0 ? ['It holds no question and no card.'] : []),
    ...proposed
      .filter(({ id }) => !isCardId(id))
      .map(({ id }) => `"${oneLine(id, 40)}" cannot be an ID. Use one such as S4.`),
    ...[setup, ...gates].filter(hasLines).map(() => 'A command must be one line.'),
    ...drafts.flatMap((draft) => draftFaults(config, draft, read.cards)),
    ...proposalFaults(files, proposal),
  ];
  return { proposal, faults: union(faults) };
}

/** Settings that the user has made, even since the proposal, are not a model's to change. */
export const unsetOf = (config: Config, { setup, gates }: Pick<Proposal, 'setup' | 'gates'>) => ({
  setup: (!config.setup && setup) || undefined,
  gates: config.gates.length > 0 ? [] : gates,
});

/** Why the plan, as it is now, cannot take a proposal. */
export function proposalFaults(
  { plan, config }: ProjectState,
  { cards: text, replaces, drops, seen }: Proposal,
): string[] {
  const { cards, problems } = readCards(plan, text);
  const clashes = cards.flatMap(({ id, digest }) => {
    const old = cardInAnyCase(plan, id);
    if (!old || old.digest === digest) return [];
    if (old.status === 'done') return `${id} is done, and stays as it is. Use a new ID.`;
    if (!replaces.includes(old.id)) return `${id} has been added to STEPS.md since. Use another ID.`;
    return hasSeen(seen, old) ? [] : unseen(id);
  });
  return [
    ...problems.map(
      ({ line, cause }) => `${cards.findLast((card) => card.line <= line)?.id ?? `Line ${line}`}: ${cause}`,
    ),
    ...clashes,
    ...cards.flatMap((card) => unknownNameIn(config, card)?.cause ?? []),
    ...drops.flatMap((id) => {
      if (cards.some((card) => card.id === id)) return `${id} is both proposed and dropped.`;
      const card = cardOf(plan, id);
      if (!card || card.status === 'done') return `${id} is no unfinished card, so it cannot be dropped.`;
      return hasSeen(seen, card) ? [] : unseen(id);
    }),
  ];
}

const unseen = (id: string): string => `${id} has changed in STEPS.md since its planner read it.`;

/** The cards of a text, read beside those of the plan, on which they may depend. */
export function readCards(plan: Plan, text: string): { cards: Card[]; problems: Problem[] } {
  try {
    const own = parsePlan(text, 'proposal').cards.map(({ id }) => id.toLowerCase());
    const others = plan.cards.filter(({ id }) => !own.includes(id.toLowerCase()));
    const stubs = others.map(({ id, dependsOn }) => `## ${id} — Card\n${dependsOnLine(dependsOn)}`);
    const { cards, warnings } = parsePlan([text, '# The plan', ...stubs].join('\n\n'), 'proposal');
    const end = text.split('\n').length;
    const problems = warnings.filter(({ line }) => line <= end);
    if (cards.length < own.length + others.length)
      problems.push({ file: 'proposal', line: end, cause: 'A code fence or a comment is left open.' });
    return { cards: cards.slice(0, own.length), problems };
  } catch (error) {
    if (error instanceof FileError) return { cards: [], problems: [error.problem] };
    throw error;
  }
}

export const replacedBy = (plan: Plan, cards: Card[]): string[] =>
  cards.flatMap(({ id, digest }) => {
    const old = cardInAnyCase(plan, id);
    return old && old.status !== 'done' && old.digest !== digest ? old.id : [];
  });

export const decisionsIn = (text: string): { title: string; text: string }[] =>
  text
    .split(/^#{1,2} +/m)
    .slice(1)
    .map((entry) => ({ title: entry.split('\n', 1).join(''), text: entry.replace(/^.*/, '').trim() }));

/** What the proposal does beside adding cards. */
export const sideEffectsOf = ({ replaces, drops, setup, gates, unused }: Proposal): string[] => [
  ...(replaces.length > 0 ? [`Rewrites ${listOf(replaces, 1000)}.`] : []),
  ...(drops.length > 0 ? [`Skips ${listOf(drops, 1000)}.`] : []),
  ...(setup ? [`Sets the project's setup to ${codeSpan(setup)}.`] : []),
  ...(gates.length > 0 ? [`Sets the project's gates to ${listOf(gates.map(codeSpan), 1000)}.`] : []),
  ...(unused.length > 0
    ? [`Also suggests the gates ${listOf(unused.map(codeSpan), 1000)}, which only you can add to the settings.`]
    : []),
];

/** A check that is nothing but a command line is Main's to run. */
function withCommandsFound(card: ProposedCard): ProposedCard {
  const gates = card.gates?.map((gate) => {
    const text = gate.check?.trim().replace(/^`(?:\$ )?([^`]+)`$/, '$1') ?? '';
    const isCommand =
      !gate.command &&
      looksRunnable(text) &&
      !/\b(?:prints|shows|passes|exits|succeeds|should|must|returns)\b|\.$/.test(text);
    return isCommand ? { command: text } : gate;
  });
  return { ...card, gates };
}

/** Paragraphs and bullets, in which nothing is a heading, a fence, a comment or a box. */
const asProse = (text: string): string =>
  plainText(text)
    .trim()
    .replace(/^[ \t]*#+[ \t]*(.*)$/gm, '**Section:** $1')
    .replace(/^[ \t]*(?:```|~~~|={3,}|-{3,}).*\n?/gm, '')
    .replace(/<(?=[!/?a-z])|\[(?=[ x]\])/gi, '\\$&');

/** The text above a proposal's first card, which is for the project's context. */
export const contextIn = ({ cards }: Proposal): string => orUndefined(() => parsePlan(cards, 'proposal').context) ?? '';

const isCardId = (id: string): boolean => cardHeadingOf({ heading: { level: 2, title: `${id} — Title` } })?.id === id;

const hasLines = (command: string): boolean => command.trim().includes('\n');

const withoutHeadings = (text: string): string => plainText(text).trim().replace(/^#/gm, '\\#');

function renderProposed(card: ProposedCard, before: ProposedCard | undefined): string[] {
  const { id, title, goal, targets, risk, profile, role, gates = [], judgments = [] } = card;
  const item = (kind: ItemDraft['kind'], text: string, isCommand = false) => ({ kind, text, ticked: false, isCommand });
  return renderCard({
    id,
    title,
    goal,
    targets,
    status: 'open',
    dependsOn: (card.dependsOn ?? (before ? [before.id] : [])).map((each) => oneLine(each, 80)),
    fields: { Role: role, Profile: profile, Risk: risk === 'normal' ? undefined : risk },
    items: [
      ...card.do.map((text) => item('do', text)),
      ...gates.flatMap(({ command, check }) =>
        command?.trim() ? item('objective', command, true) : item('objective', check ?? ''),
      ),
      ...judgments.map((text) => item('judgment', text)),
    ],
  });
}

/** What is asked of a model's card beyond what is asked of the user's. */
function draftFaults(config: Config, { id, title, gates = [] }: ProposedCard, cards: Card[]): string[] {
  const card = cards.find((each) => each.id === id);
  if (!card) return [];
  const stages = card.profile && config.profiles.get(card.profile.name);
  const commands = gates.flatMap(({ command }) => (command?.trim() ? oneLine(command) : []));
  const faults = [
    !title.trim() && 'it has no title',
    stages?.every(({ role }) => !isJudge(config.roles.get(role))) && `only the user may choose ${card.profile?.name}`,
    gates.some(({ command, check }) => !command?.trim() && !check?.trim()) &&
      'a gate has neither a command nor a check',
    gates.length === 0 && !asksOnlyForReport(config, card) && 'it has no gate',
    gates.some(({ command = '' }) => hasLines(command)) && 'a command must be one line',
    card.items.flatMap((item) => item.commands).join('\n') !== commands.join('\n') &&
      'a command would not be read as written',
  ];
  return faults.flatMap((fault) => (fault ? `${id}: ${fault}.` : []));
}
