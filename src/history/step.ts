// What a step has been through. `why`, the dashboard and the report all draw this.

import type { Finding } from '../base/contract.ts';
import type { Config } from '../config/types.ts';
import type { Card } from '../memory/plan.ts';
import { type ProjectState, titleOf } from '../policy/context.ts';
import { isGreen, resultsOf } from '../policy/gates/results.ts';
import { carriedFor } from '../policy/jobs/carried.ts';
import type { Job } from '../policy/jobs/kind.ts';
import { isRacing, raceOf } from '../policy/races/race.ts';
import { describeRoute } from '../policy/routing/describe.ts';
import { tellBreach } from '../policy/runs/breaches.ts';
import { describeNote } from '../policy/stages/handoff-notes.ts';
import { itemsOf } from '../policy/stages/items.ts';
import { profileOf } from '../policy/stages/profile.ts';
import { standingHandoffs } from '../policy/stages/standing.ts';
import { doubtsOn } from '../policy/stages/summaries.ts';
import type { Attempt } from '../policy/state/attempt.ts';
import type { GateResult } from '../policy/state/results.ts';
import { answersSurvivors } from '../policy/strength/mutants.ts';
import { raceHistory } from './race.ts';
import { testStrength } from './strength.ts';

export type StepHistory = ReturnType<typeof stepHistory>;
type RolePass = ReturnType<typeof passesIn>[number];

export interface ItemProof {
  id: string;
  text: string;
  proof?: { by: string; ref?: string; note: string };
}

/** `job` is in flight, or as it was when the step landed. Without one, nothing has happened and nothing is proved. An errand has no card. */
export function stepHistory({ config, state }: ProjectState, card: Card | undefined, job: Job | undefined) {
  const withTitle = <Own extends { role: string }>(own: Own) => ({ ...own, title: titleOf(config, own.role) });
  // In a race no attempt is yet the step's own.
  const attempt = isRacing(job) ? undefined : job?.attempts[0];
  const passes = attempt && card ? passesIn(config, card, attempt) : [];
  const gates = attempt ? resultsOf(attempt) : [];
  const carried = card && carriedFor(state, card);
  const profile = profileOf(config, card, job);
  const tester = profile.stages.map(({ role }) => config.roles.get(role)).find(answersSurvivors);
  return {
    profile,
    /** Why triage let each role in or left it out, in lines. */
    route: job ? describeRoute(config, job) : [],
    race: raceHistory(raceOf(job) ?? carried?.race, job?.attempts),
    /** What is still to be mended. Those that are carried from one job to the next have no author. */
    findings:
      attempt?.findings.map((finding) => (finding.carried ? withoutAuthor(finding) : withTitle(finding))) ??
      (carried?.findings ?? []).map(withoutAuthor),
    /** What each failed attempt taught. */
    failures: job?.facts ?? [],
    passes,
    /** What its writers said in the runs before their last. */
    earlier:
      attempt?.summaries.filter((said) => !passes.some(({ summary }) => summary === said.summary)).map(withTitle) ?? [],
    doubts: card ? doubtsOn(state, card).map(withTitle) : [],
    items: (card ? itemsOf(card, job) : []).map(({ id, text, commands }): ItemProof => {
      const proof = commands.length > 0 ? provedByGates(commands, gates) : provedByRole(id, passes);
      return { id, text, proof };
    }),
    /** On the candidate as it is now. */
    gates,
    /** Why the landing queue had to check it again, each time. */
    rechecks: job?.kind === 'step' ? job.rechecks : [],
    strength: testStrength(attempt, tester?.title),
    breaches: job?.breaches.map((breach) => tellBreach(config, breach)) ?? [],
    /** The user's words for this job alone. Those on the card are among its items. */
    notes: job?.notes ?? [],
    setAside: attempt?.setAside.map(withTitle) ?? [],
  };
}

const withoutAuthor = (finding: Finding) => ({ ...finding, role: '', title: '' });

function passesIn(config: Config, card: Card, attempt: Attempt) {
  const standing = standingHandoffs(attempt, card);
  return attempt.handoffs.map((handoff) => ({
    ...handoff,
    title: titleOf(config, handoff.role),
    /** The role's own word for a pass, such as "approved". */
    word: config.roles.get(handoff.role)?.verdicts.pass ?? 'passed',
    note: handoff.note ? describeNote(handoff.note) : [],
    /** False once the card or the candidate has changed under it. */
    stands: standing.includes(handoff),
  }));
}

function provedByGates(commands: string[], gates: GateResult[]): ItemProof['proof'] {
  const green = gates.filter(isGreen).map(({ command }) => command);
  return commands.every((command) => green.includes(command)) ? { by: 'Pitwall', note: 'Ran it: green.' } : undefined;
}

function provedByRole(id: string, passes: RolePass[]): ItemProof['proof'] {
  for (const { stands, title, evidence } of passes.toReversed()) {
    const proof = evidence.find((each) => each.id === id);
    if (stands && proof) return { by: title, ref: proof.ref, note: proof.note };
  }
  return undefined;
}
