// Which entries of DECISIONS.md belong to a card or an errand, and how they fall with it.
import { isSameTitle } from '../memory/cards/identity.ts';
import type { DecisionEntry } from '../memory/decisions.ts';
import type { Amendment } from '../memory/decisions-edit.ts';
import type { Card } from '../memory/plan.ts';
import type { ProjectState } from './context.ts';
import type { Errand } from './errands/kind.ts';

export const appliesTo = ({ steps, titles }: DecisionEntry, { id, title }: Pick<Card, 'id' | 'title'>): boolean =>
  steps.includes(id) && isSameTitle(titles[id] ?? title, title);

/** An errand's number is given again once STATE.yaml is gone, as it is in a clone. */
export const isOfErrand = ({ steps, at }: DecisionEntry, errand: Pick<Errand, 'id' | 'at'>): boolean =>
  steps.includes(errand.id) && (at ?? errand.at) >= errand.at;

/** The latest goal that any of these cards was planned for. */
export const goalOfCards = ({ decisions }: ProjectState, ids: string[]): string | undefined =>
  decisions
    .findLast(({ title, steps }) => title.startsWith('Goal: ') && steps.some((id) => ids.includes(id)))
    ?.title.slice('Goal: '.length);

export const councilTitle = (roleTitle: string, subject = ''): string => `${roleTitle}'s council: ${subject}`;

export const isCouncils = ({ kind, title }: DecisionEntry): boolean =>
  kind === 'decision' && title.includes(councilTitle(''));

export const withdrawing = (entries: DecisionEntry[], why: string): Amendment[] =>
  entries
    .filter(({ kind, status }) => kind !== 'authorization' && status === 'accepted')
    .map(({ id }) => ({ id, status: `withdrawn, as ${why}` }));

/** What was decided while a plan was made: the user's answers, and a council's choice. */
export const decisionsOfPlan = ({ decisions }: ProjectState, errand: Errand): DecisionEntry[] =>
  decisions.filter((entry) => entry.kind === 'decision' && isOfErrand(entry, errand));

/** Those that any of the memory files names. A deleted card's ID is not given again while something still refers to it. */
export const usedIds = ({ plan, decisions, state }: ProjectState): string[] => [
  ...plan.cards.map(({ id }) => id),
  ...decisions.flatMap(({ steps }) => steps),
  ...state.reopened.map(({ step }) => step),
  ...state.jobs.map(({ id }) => id),
];
