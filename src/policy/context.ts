// All that the policy knows, and how its parts are found.

import { type Problem, UsageError } from '../base/errors.ts';
import { listOf, oneLine, The } from '../base/text.ts';
import { noSuchRole, suggestRole } from '../config/roles/roles.ts';
import { canBeStage } from '../config/roles/traits.ts';
import type { Config, Role } from '../config/types.ts';
import type { DecisionEntry } from '../memory/decisions.ts';
import type { Card, Plan } from '../memory/plan.ts';
import type { Errand, ErrandOf } from './errands/kind.ts';
import type { Job } from './jobs/kind.ts';
import type { Attempt, Run } from './state/attempt.ts';
import { isErrandId } from './state/errand.ts';
import type { State } from './state/state.ts';

export interface ProjectState {
  plan: Plan;
  decisions: DecisionEntry[];
  state: State;
  config: Config;
  /** Gates that have been run here, and that the settings no longer have. */
  lostGates: string[];
  /** It is on unless the user has said otherwise. With a `fault` it does not work. */
  sandbox: { isOn: boolean; fault?: string };
}

/** What an action or an event is for. Without a number it is for the job's first attempt. */
export interface Target {
  step: string;
  attempt?: number;
}

/** What a job is about: its card, or the words of its errand. */
export type Subject = Pick<Card, 'title' | 'text' | 'digest'>;

/** A step or an errand that has no job yet, or whose card is gone. */
interface BareContext extends ProjectState {
  kind?: undefined;
  step: string;
  job?: Job;
  attempt?: Attempt;
  now: number;
}

interface AttemptContext<Own extends Job> extends ProjectState {
  kind: Own['kind'];
  step: string;
  job: Own;
  attempt: Attempt;
  subject: Subject;
  /** As this job has them played. */
  roles: Map<string, Role>;
  now: number;
}

/** One attempt of a job of this kind, with what is needed to judge it. An errand has a card if that asks for a report. */
export type ContextFor<Kind extends Job['kind']> = Kind extends unknown
  ? AttemptContext<Extract<Job, { kind: Kind }>> &
      (Kind extends 'errand' ? { errand: Errand; card?: Card } : { errand?: undefined; card: Card })
  : never;

export type JobContext = ContextFor<Job['kind']>;
/** As much as is known of a target. */
export type Situation = JobContext | BareContext;
export type StepContext = ContextFor<'step'>;
export type ErrandContext<Kind extends Errand['kind'] = Errand['kind']> = ContextFor<'errand'> & {
  errand: ErrandOf<Kind>;
};

const indexes = new WeakMap<Plan, Map<string, Card>>();

export function cardOf(plan: Plan, id: string): Card | undefined {
  if (!indexes.has(plan)) indexes.set(plan, new Map(plan.cards.map((card) => [card.id, card])));
  return indexes.get(plan)?.get(id);
}

/** For an ID that a person or a model typed. */
export const cardInAnyCase = (plan: Plan, id: string): Card | undefined =>
  cardOf(plan, id) ?? plan.cards.find((card) => card.id.toLowerCase() === id.toLowerCase());

export const jobOf = (state: State, id: string | undefined): Job | undefined => state.jobs.find((job) => job.id === id);

export const attemptOf = ({ attempts }: Job, number?: number): Attempt | undefined =>
  number === undefined ? attempts[0] : attempts.find((attempt) => attempt.number === number);

export const runsOf = (job: Job | undefined): Run[] => job?.attempts.flatMap(({ runs }) => runs) ?? [];

export const findRun = ({ runs }: Attempt, id: string): Run | undefined => runs.find((run) => run.id === id);

export const liveRuns = (state: State): Run[] => state.jobs.flatMap(runsOf);

export const isLanding = (job: Job | undefined): boolean => job?.kind === 'step' && job.landing !== undefined;

export const errandOf = (state: State, id: string): Errand | undefined => state.errands.find((each) => each.id === id);

export const errandOfKind = <Kind extends Errand['kind']>(state: State, id: string, kind: Kind) =>
  state.errands.find((each): each is ErrandOf<Kind> => each.id === id && each.kind === kind);

/** Steps wait while the engine is up for errands alone, and an errand can be given during a pause. */
export const isPaused = (state: State, id: string): boolean =>
  isErrandId(id) ? Boolean(errandOf(state, id)?.paused) : state.paused || state.onlyErrands;

/** A watch that a dead engine left does not keep up one that was started for an errand. */
export const isWatching = (state: State): boolean => state.watching && !state.onlyErrands;

export function roleOf({ roles }: Pick<Config, 'roles'>, name: string): Role {
  const role = roles.get(name);
  if (!role) throw new Error(`The role "${name}" no longer exists. Put its file back in .pitwall/roles/.`);
  return role;
}

export const titleOf = ({ roles }: Pick<Config, 'roles'>, name: string): string => roles.get(name)?.title ?? name;

/** Done and skipped steps satisfy a dependency. */
export const isFinished = (card: Card | undefined): boolean => card?.status === 'done' || card?.status === 'skipped';

/** A handler for what can only happen to a step. */
export const onStep =
  <Given>(handle: (context: StepContext, given: Given) => void) =>
  (context: Situation, given: Given): void => {
    if (context.kind === 'step') handle(context, given);
  };

/** A handler that has nothing to do unless the job is in flight. */
export const onJob =
  <Given>(handle: (context: JobContext, given: Given) => void) =>
  (context: Situation, given: Given): void => {
    if (context.kind) handle(context, given);
  };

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

export const widenedPaths = (job: Job): string[] => (job.kind === 'step' ? job.widened : []);

export const unmetDependencies = ({ plan, state }: ProjectState, card: Card): string[] =>
  card.dependsOn.filter((id) => !isFinished(cardOf(plan, id)) || jobOf(state, id)?.kind === 'step');
