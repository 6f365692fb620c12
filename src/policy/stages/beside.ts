// Runs that go on side by side in one job, each in a lane of its own: stages of one group, or members of a council.

import { stageGroup } from '../../config/roles/profiles.ts';
import type { JobContext } from '../context.ts';
import type { Attempt, Run } from '../state/attempt.ts';
import type { Handoff } from '../state/results.ts';
import { stageRolesOf, stagesOf } from './profile.ts';

export const laneName = (lane: number, seat = 0): string => (seat ? `${lane}-${seat}` : String(lane));

/** The roles that run side by side with this one, itself among them. */
export const peersOf = (context: JobContext, role: string): string[] =>
  stageGroup(stagesOf(context), role).map((stage) => stage.role);

/** Nothing for a role that runs alone. */
export function seatOf(context: JobContext, role: string): number | undefined {
  const peers = peersOf(context, role);
  return peers.length > 1 ? peers.indexOf(role) : undefined;
}

/** The latest pass by a stage before a role's group. */
export function handoffBefore(context: JobContext, role: string): Handoff | undefined {
  const { subject, attempt } = context;
  const roles = stageRolesOf(context);
  const earlier = roles.slice(0, roles.indexOf(peersOf(context, role)[0] ?? role));
  return attempt.handoffs.findLast(
    (handoff) => earlier.includes(handoff.role) && handoff.builtOn.card === subject.digest,
  );
}

/** A run beside it has sent the work back meanwhile. */
export const isOvertaken = ({ handoffs }: Attempt, { after }: Pick<Run, 'after'>): boolean =>
  after !== undefined && !handoffs.some(({ digest }) => digest === after);
