import { union } from '../base/data.ts';
import { listOf, oneLine, plural } from '../base/text.ts';
import { type Card, isPutAside } from '../memory/plan.ts';
import { isFinished, isPaused, isWatching, jobOf, type ProjectState, runsOf } from './context.ts';
import { decide } from './decide.ts';
import type { Action } from './decision.ts';
import type { Errand } from './errands/kind.ts';
import { awaitsBranch } from './forge/schedule.ts';
import { isQueued, placeOf } from './landing/queue.ts';
import { type PutQuestion, putToUser } from './questions/options.ts';
import { holdingQuestion, holds } from './questions/table.ts';
import { untilReached } from './schedule.ts';
import { isErrandId } from './state/errand.ts';

export interface Status {
  state: 'idle' | 'running' | 'paused' | 'waiting' | 'done';
  reason: string;
  /** The reason in its parts, if a command would move the work on, so that each client can name that its own way. */
  remedy?: Remedy;
  /** Under `run --watch`, a new card starts by itself. */
  watching: boolean;
  /** The steps and errands for which the engine has something in hand. The others wait, if only by the clock. */
  moving: string[];
  steps: StepStatus[];
  errands: Errand[];
  questions: PutQuestion[];
}

interface Remedy {
  cause: string;
  command: string;
  effect: string;
}

export interface StepStatus {
  id: string;
  title: string;
  status: 'todo' | 'active' | 'waiting' | 'done' | 'skipped' | 'parked';
  attempts: number;
  /** Its place in the landing queue, from 1, and why it was last checked there again. */
  queue?: { place: number; recheck?: string };
}

export const NO_CARDS =
  'There are no cards in .pitwall/STEPS.md. Add one under a heading such as "## S1 — What to build", or run `pitwall plan "goal"`.';

export function statusOf(files: ProjectState, { engineUp, now }: { engineUp: boolean; now: number }): Status {
  const { plan, state } = files;
  const questions = state.questions.map((question) => putToUser(files, question));
  const steps = plan.cards.map((card) => ({
    id: card.id,
    title: card.title,
    status: stepStatus(files, card),
    attempts: jobOf(state, card.id)?.failureCount ?? 0,
    ...inQueue(files, card.id),
  }));
  // What matters to the user is what `run` would do.
  const asIfRun = state.onlyErrands ? { ...files, state: { ...state, onlyErrands: false } } : files;
  const actions = decide(asIfRun, now);
  const enginesActions = () => (state.onlyErrands ? decide(files, now) : actions);
  const inHand = engineUp ? enginesActions() : [];
  const errands = state.errands.filter(({ id }) => isErrandId(id));
  const moving = union(inHand.filter(({ type }) => type !== 'wait' && type !== 'ready-lane').map(({ step }) => step));
  const watching = engineUp && isWatching(state);
  return { ...overall(files, actions, inHand), watching, moving, steps, errands, questions };
}

function inQueue(files: ProjectState, id: string): Pick<StepStatus, 'queue'> | undefined {
  const job = jobOf(files.state, id);
  if (!isQueued(job)) return undefined;
  const place = placeOf(files, id)?.number;
  return place ? { queue: { place, recheck: job.rechecks.at(-1) } } : undefined;
}

function stepStatus({ state }: ProjectState, card: Card): StepStatus['status'] {
  const job = jobOf(state, card.id);
  if (isPutAside(card.status)) return card.status;
  if (holdingQuestion(state, card.id) && runsOf(job).length === 0) return 'waiting';
  if (job) return 'active';
  return card.status === 'done' ? 'done' : 'todo';
}

function overall(
  files: ProjectState,
  actions: Action[],
  inHand: Action[],
): Pick<Status, 'state' | 'reason' | 'remedy'> {
  const { plan, state } = files;
  const holding = state.questions.filter(holds);
  const question = holding.find(({ step }) => isErrandId(step)) ?? holding[0];
  // A wait by the clock is the engine's own business, unless the user has been asked about it.
  const moves = (action: Action) => action.type !== 'wait' || (action.until && !holdingQuestion(state, action.step));
  const [moving, running] = [actions.find(moves), inHand.find(({ type }) => type !== 'wait') ?? inHand.find(moves)];
  if (running) {
    const pausing = state.paused && isPaused(state, running.step);
    return { state: 'running', reason: pausing ? 'Pausing once the work in hand is finished.' : running.reason };
  }
  const atRest = state.jobs.length + state.errands.length === 0;
  if (atRest && plan.cards.length === 0) return { state: 'idle', reason: NO_CARDS };
  if (atRest && plan.cards.every(isFinished)) return { state: 'done', reason: doneReason(plan.cards) };
  if (state.paused && (!question || isPaused(state, question.step)))
    return { state: 'paused', ...withRemedy('Paused, with all work kept', 'run', 'goes on') };
  if (question && (!moving || moving.step === question.step || isErrandId(question.step))) {
    return {
      state: 'waiting',
      reason: `${question.step} waits for your answer to ${question.id}: ${oneLine(question.text.split('\n')[0] ?? '', 200)}`,
    };
  }
  if (moving) return { state: 'idle', ...withRemedy('Nothing is running', 'run', effectOfRun(moving)) };
  if (awaitsBranch(state))
    return { state: 'waiting', ...withRemedy("The issue's branch is yet to be made", 'pr', 'makes it') };
  if (untilReached(files))
    return { state: 'idle', reason: `${state.until} is finished, and the run was to stop there.` };
  const parked = plan.cards.filter(({ status }) => status === 'parked').map(({ id }) => id);
  const cause = `All that is left is parked or depends on what is (${listOf(parked)})`;
  return { state: 'waiting', ...withRemedy(cause, 'reopen ID', 'brings a step back') };
}

export const describeRemedy = ({ cause, command, effect }: Remedy, name = `pitwall ${command}`): string =>
  `${cause}; \`${name}\` ${effect}.`;

function withRemedy(cause: string, command: string, effect: string) {
  const remedy = { cause, command, effect };
  return { reason: describeRemedy(remedy), remedy };
}

function effectOfRun({ type, step }: Action): string {
  if (type === 'shelve') return `puts the work on ${step} aside and goes on`;
  return `${type === 'open' ? 'starts' : 'goes on with'} ${step}`;
}

function doneReason(cards: Card[]): string {
  const skipped = cards.filter(({ status }) => status === 'skipped').length;
  return `The plan is finished: ${plural(cards.length - skipped, 'step')} done${skipped ? `, ${skipped} skipped` : ''}.`;
}
