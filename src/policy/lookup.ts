// Finding what the Human named, or saying why not.
import { UsageError } from '../base/errors.ts';

import { listOf } from '../base/text.ts';
import type { Card, Plan } from '../memory/plan.ts';
import { cardOf, type Files } from './files.ts';

export function findCard(plan: Plan, id: string): Card {
  const card = cardOf(plan, id) ?? plan.cards.find((each) => each.id.toLowerCase() === id.toLowerCase());
  if (card) return card;
  throw new UsageError(`There is no card ${id} in STEPS.md. \`pitwall status\` lists the cards.`);
}

export function findRole({ config }: Pick<Files, 'config'>, name: string): string {
  if (config.roles.has(name.toLowerCase())) return name.toLowerCase();
  throw new UsageError(`There is no role "${name}". The roles are ${listOf([...config.roles.keys()], 50)}.`);
}
