import { leavesWork } from '../../config/roles/traits.ts';
import type { Config, Proves, Stage } from '../../config/types.ts';
import type { Card, CardItem } from '../../memory/plan.ts';
import type { Job } from '../jobs/kind.ts';
import { isJudge, repairerOf } from './profile.ts';

export interface StepItem extends Pick<CardItem, 'id' | 'text' | 'commands'> {
  kind: Proves;
}

/** The card's items, a planner's requirements, and those that Main added for changes to checks. */
export const itemsOf = (card: Card, job?: Job, attempt = job?.attempts[0]): StepItem[] => [
  ...card.items,
  ...requirementsOf(card, job),
  ...(attempt?.candidate.checks ?? []).map(({ id, path, why }) => ({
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
export function proverOf(item: StepItem, stages: Stage[], played: Pick<Config, 'roles'>): string | undefined {
  if (item.commands.length > 0) return undefined;
  const roles = stages.flatMap(({ role, advisory }) => (!advisory && played.roles.get(role)) || []);
  const judges = roles.filter(isJudge).sort((a, b) => Number(leavesWork(a)) - Number(leavesWork(b)));
  // Whoever changed a check may not be the one to vouch for it.
  const fit = item.kind === 'checks' ? judges : roles;
  const builder = roles.find(({ name }) => name === repairerOf({ stages })) ?? roles[0];
  const standIn = item.kind === 'do' ? builder : (judges[0] ?? fit.find((role) => role === builder));
  return (fit.find((role) => role.proves.includes(item.kind)) ?? standIn)?.name;
}
