// Who sits on a council, and how their drafts are named.

import { digestOf } from '../../base/data.ts';
import { MAIN, resolveTeam, type Slot, sameSlot } from '../../config/models.ts';
import type { Config } from '../../config/types.ts';
import type { JobContext } from '../context.ts';
import type { Job } from '../jobs/kind.ts';
import type { Council, Draft, Member } from '../state/council.ts';

/** A member gets one more run after a failure, as any worker does. */
const MAX_FAILURES = 2;

export interface Labelled extends Draft {
  label: string;
  slot: Slot;
}

/** Planning is Main's as much as the planner's. */
export function teamFor({ config, errand }: JobContext, role: string): Slot[] {
  const own = resolveTeam(config, role);
  return own.length === 0 && errand?.kind === 'plan' ? resolveTeam(config, MAIN) : own;
}

export const hasAnyTeam = ({ models }: Config): boolean => Object.values(models).some(({ team }) => team);

export const isPresent = ({ failures }: Member): boolean => failures < MAX_FAILURES;

export const quorumOf = ({ members }: Council): number => Math.max(2, Math.ceil(members.length / 2));

export const answered = ({ members, sitting }: Council): Member[] =>
  members.filter((member) => sitting !== 'combine' && sitting !== 'over' && member[sitting]);

/** Those who are yet to answer in this sitting. One member combines the drafts. */
export function awaited(council: Council): Member[] {
  const present = council.members.filter(isPresent);
  if (council.sitting === 'combine') return present.filter(({ critique }) => critique).slice(0, 1);
  return council.sitting === 'over' ? [] : present.filter((member) => !answered(council).includes(member));
}

/** Lettered in an order that their content sets, so that a letter says nothing of the author. */
export const draftsOf = ({ members }: Council): Labelled[] =>
  members
    .flatMap(({ draft, slot }) => (draft ? { ...draft, slot, key: digestOf(draft.result) } : []))
    .sort((a, b) => a.key.localeCompare(b.key))
    .map(({ key: _, ...draft }, at) => ({ ...draft, label: String.fromCharCode('A'.charCodeAt(0) + at) }));

/** Models write "b", "**Draft B**" and "B, as it is simplest". "A mix of both" names none. */
export function labelIn(text: string): string {
  const [, named, bare] = /^\W*(?:draft\W*([a-z])\b|([a-z])\s*(?:$|[^\w\s]))/i.exec(text) ?? [];
  return (named ?? bare ?? '').toUpperCase();
}

export function votesOf({ members }: Council): { cast: number; ayes: number } {
  const votes = members.flatMap(({ vote }) => vote ?? []);
  return { cast: votes.length, ayes: votes.filter(({ debate }) => debate).length };
}

export function hasVotesToMeet(council: Council): boolean {
  const { cast, ayes } = votesOf(council);
  return 2 * ayes >= cast;
}

/** By the critics' votes. A tie goes to the earlier letter. */
export function bestDraft(council: Council): Labelled | undefined {
  const votes = ({ label }: Labelled) => council.members.filter(({ critique }) => critique?.best === label).length;
  return draftsOf(council).sort((a, b) => votes(b) - votes(a))[0];
}

/** The user may have mended the team. What its remaining members have given is kept. */
export function recallMembers(context: JobContext): void {
  const { council } = context.job;
  if (!council) return;
  const team = teamFor(context, council.role);
  council.members = Array.from({ length: Math.max(team.length, council.members.length) }).flatMap((_, at) => {
    const [slot, member] = [team[at], council.members[at]];
    if (slot)
      return member && (member.draft || sameSlot(slot, member.slot))
        ? { ...member, slot, failures: 0 }
        : { slot, failures: 0 };
    return member?.draft
      ? { ...member, failures: MAX_FAILURES, fault: 'It is no longer in the team.', outage: undefined }
      : [];
  });
}

/** Changes a draft. The role then goes on without asking its council again. */
export function dismissCouncil(job: Job): void {
  if (job.council) job.convened.push(job.council.role);
  job.council = undefined;
}

export function hasTeamChanged(context: JobContext, council: Council): boolean {
  const team = teamFor(context, council.role);
  const isSeated = (slot: Slot, at: number) => council.members[at] && sameSlot(slot, council.members[at].slot);
  return !team.every(isSeated) || council.members.slice(team.length).some(isPresent);
}
