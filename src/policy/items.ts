import { leavesWork } from '../config/traits.ts';
import type { Config, Proves } from '../config/types.ts';
import type { Job } from '../memory/job.ts';
import type { Card, Item } from '../memory/plan.ts';
import { isEvaluator, type Profile, repairerOf } from './profile.ts';

export interface StepItem extends Pick<Item, 'id' | 'text' | 'commands'> {
  kind: Proves;
}

/** The card's items, a planner's requirements, and those that Main added for changes to checks. */
export const itemsOf = (card: Card, job?: Job): StepItem[] => [
  ...card.items,
  ...requirementsOf(card, job),
  ...(job?.candidate.checks ?? []).map(({ id, path, why }) => ({
    id,
    kind: 'checks' as const,
    text: `${path}: ${why}`,
    commands: [],
  })),
];

function requirementsOf(card: Card, job: Job | undefined): StepItem[] {
  const taken = card.items.filter(({ id }) => /\.R\d+$/i.test(id)).map(({ id }) => Number(id.replace(/.*R/i, '')));
  return (job?.briefs.flatMap(({ requirements }) => requirements) ?? []).map((text, at) => ({
    id: `${card.id}.R${Math.max(0, ...taken) + at + 1}`,
    kind: 'requirements',
    text,
    commands: [],
  }));
}

/** The role that must prove an item. Main itself proves a command. */
export function proverOf(item: StepItem, profile: Profile, config: Config): string | undefined {
  if (item.commands.length > 0) return undefined;
  const roles = profile.stages.flatMap(({ role, advisory }) => (!advisory && config.roles.get(role)) || []);
  const evaluators = roles.filter(isEvaluator).sort((a, b) => Number(leavesWork(a)) - Number(leavesWork(b)));
  // Whoever changed a check may not be the one to vouch for it.
  const fit = item.kind === 'checks' ? evaluators : roles;
  const builder = roles.find(({ name }) => name === repairerOf(profile)) ?? roles[0];
  const standIn = item.kind === 'do' ? builder : (evaluators[0] ?? fit.find((role) => role === builder));
  return (fit.find((role) => role.proves.includes(item.kind)) ?? standIn)?.name;
}
