// Which of a job's verdicts still hold, and what each stage still owes.

import { digestOf } from '../base/digest.ts';
import type { Handoff, Job, Proof } from '../memory/job.ts';
import type { Card } from '../memory/plan.ts';
import type { Work } from './files.ts';
import { itemsOf, proverOf } from './items.ts';
import { describeNote } from './notes.ts';
import { profileOf } from './profile.ts';

export interface Debt {
  role: string;
  proves: string[];
  /** The role has passed this candidate, and is asked only about items that came up since. */
  followUp: boolean;
}

/** The passes given on this text of the card that hold for this candidate. */
export const standingHandoffs = (job: Job, card: Card): Handoff[] =>
  job.handoffs.filter((handoff) => handoff.builtOn.card === card.digest && handoff.holdsFor === job.candidate.tree);

export const handoffDigest = ({ role, summary, findings, note, builtOn }: Omit<Handoff, 'digest'>): string =>
  digestOf([
    role,
    summary,
    findings.map(({ problem }) => problem),
    builtOn.card,
    builtOn.candidate,
    builtOn.handoff,
    ...(note ? describeNote(note) : []),
  ]);

/** Those that are still linked, by what they were built on, to the start of the job. */
export function chained(handoffs: Handoff[]): Handoff[] {
  const links = new Set<string | undefined>([undefined]);
  return handoffs.filter(({ builtOn, digest }) => links.has(builtOn.handoff) && links.add(digest));
}

export const proofOf = (job: Job, card: Card, role: string, id: string): Proof | undefined =>
  standingHandoffs(job, card)
    .filter((handoff) => handoff.role === role)
    .flatMap(({ evidence }) => evidence)
    .find((proof) => proof.id === id);

/** In the profile's order. */
export function debtsOf({ job, card, config }: Work): Debt[] {
  const profile = profileOf(config, card, job);
  const items = job.kind === 'step' ? itemsOf(card, job) : [];
  const passed = standingHandoffs(job, card).map(({ role }) => role);
  return profile.stages.flatMap(({ role }) => {
    const own = items.filter((item) => proverOf(item, profile, config) === role).map(({ id }) => id);
    const proves = own.filter((id) => !proofOf(job, card, role, id));
    const followUp = passed.includes(role) && !job.findings.some((finding) => finding.role === role);
    return followUp && proves.length === 0 ? [] : [{ role, proves: followUp ? proves : own, followUp }];
  });
}
