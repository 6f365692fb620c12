import { listOf } from '../base/text.ts';
import { owesRed } from './before-building.ts';
import { lacksChange } from './candidate.ts';
import type { Work } from './files.ts';
import { gatesToLand, notYetProved, rulesDigest } from './gates.ts';
import { itemsOf, proverOf } from './items.ts';
import { profileOf } from './profile.ts';
import { holdingQuestion } from './questions.ts';
import { chained, handoffDigest, proofOf, standingHandoffs } from './standing.ts';

/** Why a step may not land yet. It may when there is nothing to say. */
export const closingFaults = (work: Work): string[] =>
  CHECKS.map((check) => check(work)).filter((fault) => fault !== undefined);

const CHECKS = [everyItemHasEvidence, scopeIsClean, gatesAreGreen, everyStagePassed, nothingIsOpen, digestsMatch];

function everyItemHasEvidence({ job, card, config }: Work): string | undefined {
  const profile = profileOf(config, card, job);
  const unproved = itemsOf(card, job).filter((item) => {
    if (item.commands.length > 0) return notYetProved(job, item.commands).length > 0;
    const proof = proofOf(job, card, proverOf(item, profile, config) ?? '', item.id);
    return !proof || proof.found === 'aside';
  });
  return unproved.length > 0 ? `there is no evidence for ${listOf(unproved.map(({ id }) => id))}` : undefined;
}

function scopeIsClean({ job, card, config }: Work): string | undefined {
  const { rules, flaws } = job.candidate;
  if (rules !== rulesDigest(card, config) || job.wider) return 'the scope has not been checked';
  return flaws[0] ?? (lacksChange({ job, card }) ? 'nothing has changed' : undefined);
}

function gatesAreGreen({ job, card, config, lostGates }: Work): string | undefined {
  if (lostGates.length > 0) return 'the settings have lost a gate';
  const [command] = notYetProved(job, gatesToLand(card, config));
  return command && `\`${command}\` is not green on this candidate`;
}

function everyStagePassed(work: Work): string | undefined {
  const { job, card, config } = work;
  if (owesRed(work)) return 'its tests were never seen to fail';
  const passed = standingHandoffs(job, card).map(({ role }) => role);
  const stage = profileOf(config, card, job).stages.find(({ role }) => !passed.includes(role));
  return stage && `${stage.role} has not passed this candidate`;
}

function nothingIsOpen({ job, card, config, state }: Work): string | undefined {
  const { stages } = profileOf(config, card, job);
  if (job.findings.some((finding) => stages.some(({ role }) => role === finding.role))) return 'a finding is open';
  return holdingQuestion(state, job.id) && 'a question is open';
}

function digestsMatch({ job }: Work): string | undefined {
  const linked = chained(job.handoffs);
  const broken = job.handoffs.find((handoff) => handoff.digest !== handoffDigest(handoff) || !linked.includes(handoff));
  return broken && `the handoff of ${broken.role} does not match what it was built on`;
}
