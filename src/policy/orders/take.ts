// The user chooses a racer: while the race is on, after it, or once the winner has landed. It changes a draft of the state.

import { assign, union } from '../../base/data.ts';
import { UsageError } from '../../base/errors.ts';
import { findCard, isLanding, type ProjectState, type StepContext } from '../context.ts';
import { carriedFor, carryOver } from '../jobs/carried.ts';
import { contextOf } from '../jobs/find-context.ts';
import { withdraw } from '../questions/ask.ts';
import { holds } from '../questions/table.ts';
import { endRace } from '../races/finish.ts';
import { recordOf, recordRacer, revived } from '../races/race.ts';
import { contenders } from '../races/racers.ts';
import { forgetFailures } from '../stages/send-back.ts';
import { dropDoubts, takeDoubts } from '../stages/summaries.ts';
import type { Attempt } from '../state/attempt.ts';
import type { Race, Winner } from '../state/job.ts';
import type { OrderOutcome } from './apply-order.ts';
import type { OrderOf } from './order.ts';

/** If the step has landed, the engine takes that code back first. */
export function take(files: ProjectState, order: OrderOf<'take'>, now: number): OrderOutcome {
  const { id } = findCard(files.plan, order.step);
  const context = contextOf(files, { step: id }, now);
  if (
    context &&
    (context.kind !== 'step' || isLanding(context.job) || context.job.attempts.every((each) => each.dropped))
  )
    throw new UsageError(`${id} is being finished just now. Try again once it is.`);
  if (context) takeInFlight(context, order.racer);
  else takeAtRest(files, order);
  const record = { title: `${id}: racer ${order.racer} taken`, step: id, answer: `take ${order.racer}` };
  const taken = `${id} goes on with the work of racer ${order.racer}, which the gates and the judges see next.`;
  const isOpen = findCard(files.plan, id).status === 'open';
  return { reply: `${taken} The others are kept.`, record, statuses: isOpen ? [] : [{ id, status: 'open' }] };
}

function takeInFlight(context: StepContext, number: number): void {
  const { step, state, job, attempt, card } = context;
  const { race } = job;
  if (!race) throw new UsageError(`${step} is in progress with no race. To take an earlier racer, park it first.`);
  const isContending = contenders(context).some(({ racer }) => racer.number === number);
  const record = isContending ? undefined : findRacer(step, race, number, job.attempts);
  const winner = takenBy(race, number);
  // Whatever was asked was about other code.
  withdraw(state, (question) => question.step === step && holds(question));
  forgetFailures(context);
  job.nextRace = undefined;

  const former = recordOf(race, race.winner?.racer)?.racer;
  if (former) {
    const { facts, breaches } = job;
    assign(attempt, {
      racer: { ...former, facts, breaches, doubts: takeDoubts(state, card, race.role) },
      dropped: true,
    });
    recordRacer(race, attempt);
    dropDoubts(state, card);
  }
  if (record) job.attempts.push(revived(record, { number: Math.max(...job.attempts.map((each) => each.number)) + 1 }));
  endRace(context, winner);
}

function takeAtRest(files: ProjectState, order: OrderOf<'take'>): void {
  const { state, plan } = files;
  const card = findCard(plan, order.step);
  const race = order.landed?.race ?? carriedFor(state, card)?.race;
  if (!race) throw new UsageError(noRace(card.id));
  // The winner of a step that was taken back or rejected is no longer in hand, and can be taken like any other.
  const isInHand = card.status === 'done' || !order.landed;
  findRacer(card.id, isInHand ? race : { ...race, winner: undefined }, order.racer, []);

  const carried = carryOver(state, card);
  const objections = [...carried.objections, ...(order.landed?.objections ?? [])];
  assign(carried, {
    race: { ...race, winner: takenBy(race, order.racer) },
    racers: [order.racer],
    restore: undefined,
    objections,
  });
  carried.widened = union(carried.widened, order.landed?.widened ?? []);
  dropDoubts(state, card);
  withdraw(state, (question) => question.step === card.id);
}

function findRacer(step: string, race: Race, number: number, attempts: Attempt[]): Attempt {
  const record = recordOf(race, number);
  const count = Math.max(...[...race.racers, ...attempts].map(({ racer }) => racer?.number ?? 0));
  if (!record) throw new UsageError(noSuchRacer(step, number, count));
  if (race.winner?.racer === number) throw new UsageError(`Racer ${number} is the one that ${step} has already.`);
  if (record.candidate.files === 0 && !record.restore)
    throw new UsageError(`Racer ${number} changed nothing, so there is nothing to take.`);
  return record;
}

const takenBy = ({ winner }: Race, racer: number): Winner => ({
  racer,
  as: 'taken',
  why: winner && winner.racer !== racer ? `you took it in place of racer ${winner.racer}` : 'you took it',
});

export const noRace = (step: string): string =>
  `${step} has had no race, or its logs have been pruned. \`pitwall kept ${step}\` lists the work that is kept.`;

export const noSuchRacer = (step: string, number: number, count: number): string =>
  `${step} has no racer ${number}. They are numbered from 1 to ${count}.`;
