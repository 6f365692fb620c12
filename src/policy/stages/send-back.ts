// How work goes back to an earlier stage, and what its next worker is told. All of it changes a draft.

import { assign, without } from '../../base/data.ts';
import { clip, oneLine, plainText } from '../../base/text.ts';
import type { JobContext } from '../context.ts';
import { type Fact, setbacksOf } from '../state/setbacks.ts';
import { builderOf, stageRolesOf } from './profile.ts';
import { chained, peersOf } from './standing.ts';

const MAX_FACTS = 4;

/** Takes back the passes of a role, by default the builder's, and of the stages after its group. */
export function sendBack(context: JobContext, role = builderOf(context)): void {
  const { attempt } = context;
  const roles = stageRolesOf(context);
  const fromThereOn = roles.slice(Math.max(0, roles.indexOf(role)));
  const undone = [role, ...without(fromThereOn, ...peersOf(context, role))];
  attempt.handoffs = chained(attempt.handoffs.filter((handoff) => !undone.includes(handoff.role)));
  attempt.slips = attempt.slips.filter(({ run }) => !undone.includes(run.role));
  attempt.unfinished = undefined;
  attempt.wider = undefined;
}

/** What a role, by default the builder, said that it had done. */
export const lastApproach = (context: JobContext, role = builderOf(context)): Pick<Fact, 'role' | 'approach'> => ({
  role,
  approach: context.attempt.handoffs.findLast((handoff) => handoff.role === role)?.summary ?? '',
});

export function addFact(context: JobContext, fact: Fact): void {
  const own = setbacksOf(context);
  const bounded = {
    ...fact,
    approach: oneLine(fact.approach, 200),
    observed: clip(plainText(fact.observed), 4000),
    why: oneLine(fact.why, 300),
  };
  own.facts = [...own.facts, bounded].slice(-MAX_FACTS);
}

/** The user has given the step a new start. */
export function forgetFailures({ job, attempt }: JobContext): void {
  assign(job, { failureCount: 0, failures: [], failuresForgiven: job.failuresForgiven + job.failureCount });
  // The next time that a finding comes is the first again.
  for (const finding of [...attempt.findings, ...job.objections.flatMap(({ findings }) => findings)])
    finding.repeats = -1;
}
