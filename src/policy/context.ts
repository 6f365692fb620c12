// All that the policy knows, and how its parts are found.

import type { Config, Role } from '../config/types.ts';
import type { Card, Plan } from '../memory/plan.ts';
import type { Errand, ErrandOf } from './errands/kind.ts';
import type { Job } from './jobs/kind.ts';
import type { Attempt, Run } from './state/attempt.ts';
import { isErrandId } from './state/errand.ts';
import type { State } from './state/state.ts';

export interface ProjectState {
  plan: Plan;
  state: State;
  config: Config;
  /** Gates that have been run here, and that the settings no longer have. */
  lostGates: string[];
  /** It is on unless the Human has said otherwise. With a `fault` it does not work. */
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
