// Runs that go on side by side in one job, each in a lane of its own: stages of one group, or members of a council.
import { groupOf } from '../config/profiles.ts';
import type { Handoff, Job, Run } from '../memory/job.ts';
import type { Work } from './files.ts';
import { profileOf, stageRolesOf } from './profile.ts';

export const laneName = (lane: number, seat = 0): string => (seat ? `${lane}-${seat}` : String(lane));

/** The roles that run side by side with this one, itself among them. */
export const peersOf = ({ config, card, job }: Work, role: string): string[] =>
  groupOf(profileOf(config, card, job).stages, role).map((stage) => stage.role);

/** Nothing for a role that runs alone. */
export function seatOf(work: Work, role: string): number | undefined {
  const peers = peersOf(work, role);
  return peers.length > 1 ? peers.indexOf(role) : undefined;
}

/** The latest pass by a stage before a role's group. */
export function handoffBefore(work: Work, role: string): Handoff | undefined {
  const { card, job } = work;
  const roles = stageRolesOf(work);
  const earlier = roles.slice(0, roles.indexOf(peersOf(work, role)[0] ?? role));
  return job.handoffs.findLast((handoff) => earlier.includes(handoff.role) && handoff.builtOn.card === card.digest);
}

/** A run beside it has sent the work back meanwhile. */
export const isOvertaken = ({ handoffs }: Job, { after }: Pick<Run, 'after'>): boolean =>
  after !== undefined && !handoffs.some(({ digest }) => digest === after);
