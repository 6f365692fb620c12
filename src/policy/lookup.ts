// Finding what the Human named, or saying why not.

import { type Problem, UsageError } from '../base/errors.ts';
import { listOf, oneLine, The } from '../base/text.ts';
import { noSuchRole, suggestRole } from '../config/roles/roles.ts';
import { canBeStage } from '../config/roles/traits.ts';
import type { Config } from '../config/types.ts';
import type { Card, Plan } from '../memory/plan.ts';
import { cardInAnyCase, errandOf, type ProjectState } from './context.ts';

export function findCard(plan: Plan, id: string): Card {
  const card = cardInAnyCase(plan, id);
  if (card) return card;
  throw new UsageError(`There is no card ${id} in STEPS.md. \`pitwall status\` lists the cards.`);
}

/** The ID of a card or an errand. */
export const findJobId = ({ plan, state }: Pick<ProjectState, 'plan' | 'state'>, id: string): string =>
  errandOf(state, id.toLowerCase())?.id ?? findCard(plan, id).id;

/** A profile or role that a card cannot have. */
export function unknownNameIn(config: Config, card: Card): Omit<Problem, 'file'> | undefined {
  const { id, profile, role: named, targets } = card;
  if (profile && !config.profiles.has(profile.name)) {
    const cause = `${id} names the unknown profile "${profile.name}". The profiles are ${listOf([...config.profiles.keys()], 20)}.`;
    return { line: profile.line, cause };
  }
  if (!named) return undefined;
  const usable = [...config.roles.values()].filter(canBeStage);
  const role = usable.find(({ name }) => name === named.name);
  if (!role) {
    const names = usable.map(({ name }) => name);
    const cause = `${id} names "${named.name}", which is no role for a card. ${suggestRole(named.name, names)}`;
    return { line: named.line, cause };
  }
  if (!role.needsTargets || targets.length > 0) return undefined;
  return { line: named.line, cause: `${The(role.title)} edits one named surface, so ${id} needs Target files.` };
}

export function findRole({ config }: { config: Pick<Config, 'roles'> }, name: string): string {
  const typed = name.trim().toLowerCase().replaceAll(' ', '-');
  if (config.roles.has(typed)) return typed;
  throw new UsageError(noSuchRole(name, config.roles));
}

/** The one name that a short text holds, as "the Test Writer" holds test-writer; else the text, fit to be shown. */
export function nameIn(text: string, names: string[]): string {
  const said = oneLine(text, 60).toLowerCase();
  if (names.includes(said)) return said;
  const held = names.filter((name) => holds(said, name));
  // "Test Writer" also holds a name such as writer, which is then not meant.
  const [name, other] = held.filter((part) => !held.some((whole) => whole !== part && holds(whole, part)));
  return name && !other ? name : said;
}

const holds = (text: string, name: string): boolean => wordsOf(text).includes(wordsOf(name));

const wordsOf = (text: string): string => ` ${text} `.replace(/[^\p{L}\p{N}]+/gu, ' ');
