import type { Config, Role } from '../config/types.ts';
import type { Card, Plan } from '../memory/plan.ts';
import type { Job, State } from '../memory/state.ts';

/** All that the policy knows. */
export interface Files {
  plan: Plan;
  state: State;
  config: Config;
}

/** One job, with what is needed to judge it. */
export interface Work extends Files {
  job: Job;
  card: Card;
  now: number;
}

const indexes = new WeakMap<Plan, Map<string, Card>>();

export function cardOf(plan: Plan, id: string): Card | undefined {
  if (!indexes.has(plan)) indexes.set(plan, new Map(plan.cards.map((card) => [card.id, card])));
  return indexes.get(plan)?.get(id);
}

export const jobOf = (state: State, id: string): Job | undefined => state.jobs.find((job) => job.id === id);

export function workOf(files: Files, id: string, now: number): Work | undefined {
  const [job, card] = [jobOf(files.state, id), cardOf(files.plan, id)];
  return job && card && { ...files, job, card, now };
}

export function roleOf(config: Config, name: string): Role {
  const role = config.roles.get(name);
  if (!role) throw new Error(`The role "${name}" no longer exists. Put its file back in .pitwall/roles/.`);
  return role;
}

export const titleOf = (config: Config, name: string): string => config.roles.get(name)?.title ?? name;

/** Done and skipped steps satisfy a dependency. */
export const isFinished = (card: Card | undefined): boolean => card?.status === 'done' || card?.status === 'skipped';

export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];

export const without = (list: string[], ...unwanted: string[]): string[] =>
  list.filter((each) => !unwanted.includes(each));
