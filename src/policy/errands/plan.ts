// Planning: the planner's questions, its proposal, and the user's yes to scope and to design.

import * as z from 'zod';
import { listOf, oneLine, plural, The } from '../../base/text.ts';
import type { Config } from '../../config/types.ts';
import { bullets, codeSpan, fenced, section } from '../../memory/markdown/write.ts';
import { cardInAnyCase, type ErrandContext, titleOf } from '../context.ts';
import { decideCouncil } from '../council/decide.ts';
import type { Decision } from '../decision.ts';
import { decisionsOfPlan } from '../entries.ts';
import { onPlanAgreed, titleOfRequest } from '../forge/taken-issues.ts';
import { carryOver } from '../jobs/carried.ts';
import type { MemoryChanges } from '../memory-changes.ts';
import { nextIds } from '../orders/new-cards.ts';
import { asking } from '../questions/ask.ts';
import { designQuestion } from '../questions/errand/design.ts';
import { planQuestion } from '../questions/errand/plan.ts';
import { partOf } from '../runs/cast.ts';
import { isJudge } from '../stages/profile.ts';
import { type Proposal, proposalSchema, seenSchema } from '../state/errand.ts';
import { count, flag, list, names } from '../state/values.ts';
import type { ErrandKind, Sources } from './kind.ts';
import { launchPart, onDuty } from './parts.ts';
import { MAX_ROUNDS, onPlanned } from './planning.ts';
import { contextIn, decisionsIn, proposalFaults, readCards, sideEffectsOf, unsetOf } from './proposal.ts';

const fields = {
  answers: list(z.object({ question: z.string(), answer: z.string() })),
  rounds: count,
  /** The plan as its planner was last shown it. */
  seen: seenSchema.optional(),
  proposal: proposalSchema.optional(),
  /** The proposal has been sent back, and is kept for its author to go on from. */
  sentBack: flag,
  /** The kinds of question to which the user has said yes. */
  approved: names,
};

export const planErrand: ErrandKind<'plan', typeof fields> = {
  name: 'plan',
  words: { doing: 'Planning', result: 'Cards' },
  fields,
  maxRequest: 100_000,
  others: 'refused',
  title: titleOfRequest,
  parts: (config) => [onDuty(config, 'plan')],
  next,
  onResult: (context, { result }) => onPlanned(context, result),
  onClosed({ state, plan, errand: { id, proposal } }) {
    const { cards } = readCards(plan, proposal?.cards ?? '');
    onPlanAgreed(
      state,
      id,
      cards.map((card) => card.id),
    );
    const first = proposal && (proposal.setup || proposal.gates.length > 0) && cards[0];
    if (!first) return;
    // The gates came with the plan, and its first card is what makes them work.
    carryOver(state, first).baseline = 'waived';
  },
  matter,
};

function next(context: ErrandContext<'plan'>): Decision {
  const { errand, plan, config } = context;
  const { proposal, approved } = errand;
  const { role } = partOf(errand);
  if (!proposal || errand.sentBack) {
    const drafts = errand.rounds > 0 ? 'goes on from your answers' : 'reads the project';
    return decideCouncil(context, role) ?? launchPart(context, proposal ? 'reworks the plan' : drafts);
  }
  const who = The(titleOf(config, role));
  const faults = proposalFaults(context, proposal);
  if (!approved.includes('plan') || faults.length > 0) {
    const cards = plural(readCards(plan, proposal.cards).cards.length, 'card');
    const text = [`${who} proposes ${cards}: ${proposal.summary}`, ...faults].join('\n');
    return asking(planQuestion, { role, text }, 'Nothing is built before you agree to the plan.');
  }
  const decisions = decisionsIn(proposal.decisions);
  if (decisions.length > 0 && !approved.includes('design')) {
    const text = `${who} proposes ${plural(decisions.length, 'decision')}, which every worker will be held to.`;
    return asking(designQuestion, { role, text }, 'Nothing is built before you agree to the design.');
  }
  return adopt(context, { ...proposal, ...unsetOf(config, proposal) });
}

function adopt(context: ErrandContext, proposal: Proposal): Decision {
  const { plan, errand, subject } = context;
  const { setup, gates, drops } = proposal;
  const { cards } = readCards(plan, proposal.cards);
  const decisions = decisionsIn(proposal.decisions).map((decision) => ({ ...decision, at: errand.at }));
  const scope = cards.map(({ id, title }) => ({ id, title }));
  const goal = { title: `Goal: ${subject.title}`, text: errand.text, scope, at: errand.at };
  const hasCards = cards.length > 0;
  const changes: MemoryChanges = {
    context: contextIn(proposal),
    settings: { ...(setup && { setup }), ...(gates.length > 0 && { gates }) },
    decisions: hasCards ? [goal, ...decisions] : decisions,
    amended: hasCards ? decisionsOfPlan(context, errand).map(({ id }) => ({ id, scope })) : [],
    // A planner may rewrite a card, but not the user's words on it.
    notes: cards.flatMap(({ id }) => cardInAnyCase(plan, id)?.notes.map((text) => ({ id, text })) ?? []),
    cards: cards.filter(({ id, digest }) => cardInAnyCase(plan, id)?.digest !== digest),
    statuses: drops.map((id) => ({ id, status: 'skipped' })),
  };
  const ids = cards.map(({ id }) => id);
  const news = [
    `The plan now has ${ids.length > 0 ? listOf(ids, 12) : 'no new card'}.`,
    ...sideEffectsOf(proposal),
    ...(decisions.length > 0 ? [`Records ${plural(decisions.length, 'decision')}.`] : []),
  ];
  return { type: 'close', changes, news: news.join(' '), reason: 'You agreed, so the proposal goes into the plan.' };
}

function matter(context: ErrandContext<'plan'>, { attach }: Sources): string[] {
  const { plan, state, config, errand } = context;
  const { text, answers, rounds, proposal } = errand;
  const cards = plan.cards.map((card) => (card.status === 'done' ? `## ${card.id} — ${card.title} (done)` : card.text));
  const freeId = nextIds({ ...context, state: { ...state, errands: [] } }, 1)[0];
  const sentBack = proposal && [...sideEffectsOf(proposal), proposal.cards, proposal.decisions].join('\n\n');
  return [
    section('Goal', fenced(text)),
    section('The plan so far', attach('STEPS.md', cards.join('\n\n')), `The next free ID is ${freeId}.`),
    section('Settings', bullets(describeSettings(config))),
    section(
      'Specialists',
      'Most cards need no role. One that builds does the card in place of the usual builder. A card with one that advises, no targets and no command asks only for a report.',
      bullets(describeSpecialists(config)),
    ),
    section(
      'What the user has answered',
      bullets(answers.map(({ question, answer }) => `${question} → ${oneLine(answer)}`)),
      rounds >= MAX_ROUNDS && 'You have asked enough. Propose now.',
    ),
    section(
      'The proposal so far',
      sentBack && 'It has been sent back. Give it again, whole, with the changes that are asked for below.',
      sentBack && attach('proposal.md', sentBack),
    ),
  ];
}

function describeSettings({ gates, profile, profiles, roles }: Config): string[] {
  const reviewed = [...profiles]
    .filter(([, stages]) => stages.some(({ role }) => isJudge(roles.get(role))))
    .map(([name, stages]) => `${name} (${stages.map(({ role }) => role).join(', ')})`);
  return [
    gates.length > 0
      ? `These gates run on every card, so no card repeats them: ${listOf(gates.map(codeSpan), 20)}. Only the user can add to them.`
      : 'The project has no gates yet. Give `gates`, and `setup` if tools must be installed.',
    'A card may always change tests, so its targets need name only the rest: source, docs, the changelog.',
    `Profiles: ${reviewed.join('; ')}. The default is ${profile}.`,
  ];
}

function describeSpecialists({ profile, profiles, roles }: Config): string[] {
  const usual = profiles.get(profile)?.map(({ role }) => role) ?? [];
  return [...roles.values()]
    .filter(({ name, output, writes }) => (output === 'report' || writes === 'targets') && !usual.includes(name))
    .map(({ name, writes, when }) => `${name} (${writes === 'targets' ? 'builds' : 'advises'}): ${oneLine(when, 200)}`);
}
