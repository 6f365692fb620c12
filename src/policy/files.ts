import type { Config, Role } from '../config/types.ts';
import { type Errand, isErrandId } from '../memory/errands.ts';
import type { Job } from '../memory/job.ts';
import type { Card, Plan } from '../memory/plan.ts';
import type { State } from '../memory/state.ts';
import { cardOfErrand, castFor } from './cast.ts';

/** All that the policy knows. */
export interface Files {
  plan: Plan;
  state: State;
  config: Config;
  /** Gates that have been run here, and that the settings no longer have. */
  lostGates: string[];
  /** It is on unless the Human has said otherwise. With a `fault` it does not work. */
  sandbox: { isOn: boolean; fault?: string };
}

/** One job, with what is needed to judge it. */
export interface Work extends Files {
  job: Job;
  card: Card;
  errand?: Errand;
  now: number;
}

const indexes = new WeakMap<Plan, Map<string, Card>>();

export function cardOf(plan: Plan, id: string): Card | undefined {
  if (!indexes.has(plan)) indexes.set(plan, new Map(plan.cards.map((card) => [card.id, card])));
  return indexes.get(plan)?.get(id);
}

/** For an ID that a person or a model typed. */
export const cardInAnyCase = (plan: Plan, id: string): Card | undefined =>
  cardOf(plan, id) ?? plan.cards.find((card) => card.id.toLowerCase() === id.toLowerCase());

export const jobOf = (state: State, id: string): Job | undefined => state.jobs.find((job) => job.id === id);

export const errandOf = (state: State, id: string): Errand | undefined => state.errands.find((each) => each.id === id);

/** The card with this ID, or what stands in for one on an errand. */
export function cardFor({ plan, state }: Pick<Files, 'plan' | 'state'>, id: string): Card | undefined {
  const errand = isErrandId(id) ? errandOf(state, id) : undefined;
  return errand ? cardOfErrand(errand, plan) : cardOf(plan, id);
}

/** Its `config` holds the roles as this job has them played. */
export function workOf(files: Files, id: string, now: number): Work | undefined {
  const [job, card, errand] = [jobOf(files.state, id), cardFor(files, id), errandOf(files.state, id)];
  return job && card && { ...files, config: castFor(files.config, card, errand), job, card, errand, now };
}

/** Steps wait while the engine is up for errands alone, and an errand can be given during a pause. */
export const isPaused = (state: State, id: string): boolean =>
  isErrandId(id) ? Boolean(errandOf(state, id)?.paused) : state.paused || state.onlyErrands;

/** A watch that a dead engine left does not keep up one that was started for an errand. */
export const isWatching = (state: State): boolean => state.watching && !state.onlyErrands;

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
