// Which card opens next, and in which lane.

import type { Card } from '../memory/plan.ts';
import { cardOf, isFinished, isLanding, jobOf, type ProjectState, runsOf, unmetDependencies } from './context.ts';
import type { Action } from './decision.ts';
import { type Errand, firstInLine } from './errands/kind.ts';
import { sharedOutage } from './failover/slots.ts';
import { awaitsBranch } from './forge/schedule.ts';
import { contextOf } from './jobs/find-context.ts';
import type { Job } from './jobs/kind.ts';
import { mostInFlight } from './landing/depth.ts';
import { isQueued } from './landing/queue.ts';
import { holdingQuestion, holds } from './questions/table.ts';
import { isRacing } from './races/race.ts';
import { partOf } from './runs/cast.ts';
import { isErrandId } from './state/errand.ts';
import type { State } from './state/state.ts';
import { byChain, mayOverlap } from './width.ts';

const ERRANDS_AT_ONCE = 3;

const lanesOf = ({ attempts }: Job): number[] => attempts.flatMap(({ lane }) => lane ?? []);

/** Errands and racers have lanes of their own above the steps', so that neither waits for a step, nor a step for them. */
export function freeLane(files: ProjectState, id?: string): number | undefined {
  const { state, config } = files;
  const isErrand = id !== undefined && isErrandId(id);
  const busy = state.jobs.filter(
    (job) => lanesOf(job).length > 0 && isErrandId(job.id) === isErrand && !(isErrand && isWaiting(files, job)),
  );
  const joinsRace = busy.some((job) => job.id === id && isRacing(job));
  // A step in the queue keeps its files where they are, and another lane takes the place of that one.
  const freed = Math.min(busy.filter(isQueued).length, mostInFlight(files) - config.lanes);
  if (!joinsRace && busy.length - freed >= (isErrand ? ERRANDS_AT_ONCE : config.lanes)) return undefined;

  const taken = state.jobs.flatMap(lanesOf);
  let lane = isErrand || joinsRace ? config.lanes + 1 : 1;
  while (taken.includes(lane)) lane += 1;
  return lane;
}

/** Whether a step that has come back from the queue can have a worker. */
export const hasRoom = ({ state, config }: ProjectState): boolean =>
  state.jobs.filter((job) => lanesOf(job).length > 0 && !isErrandId(job.id) && !(job.kind === 'step' && job.gaveUpLane))
    .length < config.lanes;

/** An errand that waits for the user or for a model keeps no other from its turn. */
function isWaiting(files: ProjectState, job: Job): boolean {
  const context = contextOf(files, { step: job.id }, 0);
  if (runsOf(job).length > 0 || context?.kind !== 'errand') return false;
  const outage = holdingQuestion(files.state, job.id) ?? sharedOutage(context, partOf(context.errand).role);
  return context.errand.paused || outage !== undefined;
}

export const nextErrand = (state: State): Errand | undefined =>
  state.errands.find(
    (errand) =>
      isErrandId(errand.id) &&
      !errand.paused &&
      !jobOf(state, errand.id) &&
      !state.questions.some(({ step }) => step === errand.id) &&
      firstInLine(state, errand) === errand,
  );

export const untilReached = ({ plan, state }: ProjectState): boolean =>
  state.until !== undefined && isFinished(cardOf(plan, state.until)) && !isLanding(jobOf(state, state.until));

export const nextCard = (files: ProjectState): Card | undefined =>
  freeLane(files) ? readyCards(files, 1)[0] : undefined;

/** While workers keep all lanes busy, more are made for the cards that will open when those steps join the queue. */
export function laneToReady(files: ProjectState): Action[] {
  const { state, config } = files;
  const atWork = state.jobs.find((job) => job.kind === 'step' && runsOf(job).length > 0);
  if (config.lanes === 1 || !atWork || freeLane(files)) return [];
  const taken = state.jobs.flatMap(lanesOf);
  const spare = Array.from({ length: mostInFlight(files) }, (_, at) => at + 1).filter((lane) => !taken.includes(lane));
  const at = spare.findIndex((lane) => lane > state.queue.readyLanes);
  const [lane, card] = [spare[at], at < 0 ? undefined : readyCards(files, at + 1)[at]];
  if (!lane || !card) return [];
  const reason = `${card.id} waits only for a lane, so lane ${lane} is made ready.`;
  return [{ step: card.id, type: 'ready-lane', lane, branch: atWork.branch, reason }];
}

/** Whether a lane that is being readied has been taken, or may still be. */
export const hasUseFor = (files: ProjectState, lane: number): boolean =>
  !files.state.paused && (files.state.jobs.flatMap(lanesOf).includes(lane) || readyCards(files, 1).length > 0);

/** The first that could open together, if there were lanes. With several lanes, the longest chain goes first. */
function readyCards(files: ProjectState, most: number): Card[] {
  const { plan, state, config } = files;
  // Whatever kept one step from opening would keep the others from it too.
  const cannotOpen = state.questions.some(
    (question) =>
      holds(question) && question.kind !== 'unread' && !isErrandId(question.step) && !jobOf(state, question.step),
  );
  if (state.paused || state.onlyErrands || cannotOpen || awaitsBranch(state) || untilReached(files)) return [];
  const atWork = state.jobs
    .filter(({ id, attempts }) => attempts.some(({ lane }) => lane) && !holdingQuestion(state, id))
    .flatMap(({ id }) => cardOf(plan, id) ?? []);
  const ready: Card[] = [];
  for (const card of config.lanes > 1 ? byChain(plan) : plan.cards) {
    if (card.status !== 'open' || jobOf(state, card.id) || holdingQuestion(state, card.id)) continue;
    if (unmetDependencies(files, card).length > 0 || [...atWork, ...ready].some((other) => mayOverlap(card, other)))
      continue;
    if (ready.push(card) === most) break;
  }
  return ready;
}
