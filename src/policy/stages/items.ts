import { oneLine } from '../../base/text.ts';
import { leavesWork } from '../../config/roles/traits.ts';
import type { Config, Proves, Stage } from '../../config/types.ts';
import type { Card, CardItem } from '../../memory/plan.ts';
import type { Job } from '../jobs/kind.ts';
import { isJudge, repairerOf } from './profile.ts';

export interface StepItem extends Pick<CardItem, 'id' | 'text' | 'commands'> {
  kind: Proves | 'notes';
}

/** The card's items, a planner's requirements, the user's notes, and those that Main added for changes to checks. */
export const itemsOf = (card: Card, job?: Job, attempt = job?.attempts.find(({ racer }) => !racer)): StepItem[] => [
  ...card.items,
  ...lettered(card, 'R', 'requirements', job?.briefs.flatMap(({ requirements }) => requirements) ?? []),
  ...noteItems(card),
  ...(attempt?.candidate.checks ?? []).map(({ id, path, why }) => ({
    id,
    kind: 'checks' as const,
    text: `${path}: ${why}`,
    commands: [],
  })),
];

export const noteItems = (card: Card): StepItem[] =>
  lettered(
    card,
    'N',
    'notes',
    card.notes.map((note) => `The user's note: ${oneLine(note)}`),
  );

/** Numbered after any of the card's own items that have the letter. */
function lettered(card: Card, letter: string, kind: StepItem['kind'], texts: string[]): StepItem[] {
  if (texts.length === 0) return [];
  const taken = card.items.map(({ id }) => Number(new RegExp(`\\.${letter}(\\d+)$`, 'i').exec(id)?.[1] ?? 0));
  const last = Math.max(0, ...taken);
  return texts.map((text, at) => ({ id: `${card.id}.${letter}${last + at + 1}`, kind, text, commands: [] }));
}

/** The role that must prove an item. Main itself proves a command. */
export function proverOf(item: StepItem, stages: Stage[], played: Pick<Config, 'roles'>): string | undefined {
  if (item.commands.length > 0) return undefined;
  const roles = stages.flatMap(({ role, advisory }) => (!advisory && played.roles.get(role)) || []);
  const judges = roles.filter(isJudge).sort((a, b) => Number(leavesWork(a)) - Number(leavesWork(b)));
  // Whoever changed a check may not be the one to vouch for it.
  const fit = item.kind === 'checks' ? judges : roles;
  const builder = roles.find(({ name }) => name === repairerOf({ stages })) ?? roles[0];
  const standIn = item.kind === 'do' ? builder : (judges[0] ?? fit.find((role) => role === builder));
  return (fit.find((role) => role.proves.some((kind) => kind === item.kind)) ?? standIn)?.name;
}
