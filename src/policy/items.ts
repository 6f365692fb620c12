import type { Config, Proves } from '../config/types.ts';
import type { Card, Item } from '../memory/plan.ts';
import type { Job } from '../memory/state.ts';
import { isEvaluator, type Profile } from './profile.ts';

export interface StepItem extends Pick<Item, 'id' | 'text' | 'commands'> {
  kind: Proves;
}

/** The card's items, then those that Main added for changes to checks. */
export const itemsOf = (card: Card, job?: Job): StepItem[] => [
  ...card.items,
  ...(job?.candidate.checks ?? []).map(({ id, path, why }) => ({
    id,
    kind: 'checks' as const,
    text: `${path}: ${why}`,
    commands: [],
  })),
];

/** The role that must prove an item. Main itself proves a command. */
export function proverOf(item: StepItem, { stages }: Profile, config: Config): string | undefined {
  if (item.commands.length > 0) return undefined;
  const roles = stages.flatMap(({ role }) => config.roles.get(role) ?? []);
  const evaluators = roles.filter(isEvaluator);
  // Whoever changed a check may not be the one to vouch for it.
  const fit = item.kind === 'checks' ? evaluators : roles;
  const standIn = item.kind === 'do' ? roles.find((role) => !isEvaluator(role)) : (evaluators[0] ?? fit[0]);
  return (fit.find((role) => role.proves.includes(item.kind)) ?? standIn)?.name;
}
