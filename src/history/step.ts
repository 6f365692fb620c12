// What a step has been through. `why`, the dashboard and the report all draw this.

import type { Config } from '../config/types.ts';
import type { Card } from '../memory/plan.ts';
import { titleOf } from '../policy/context.ts';
import { isGreen, resultsOf } from '../policy/gates/results.ts';
import type { Job } from '../policy/jobs/kind.ts';
import { describeRoute } from '../policy/routing/describe.ts';
import { tellBreach } from '../policy/runs/breaches.ts';
import { describeNote } from '../policy/stages/handoff-notes.ts';
import { itemsOf } from '../policy/stages/items.ts';
import { profileOf } from '../policy/stages/profile.ts';
import { standingHandoffs } from '../policy/stages/standing.ts';
import type { Attempt } from '../policy/state/attempt.ts';
import type { Fact } from '../policy/state/job.ts';
import type { GateResult, Handoff } from '../policy/state/results.ts';

export interface StepHistory {
  profile: ReturnType<typeof profileOf>;
  /** Why triage let each role in or left it out, in lines. */
  route: string[];
  /** What is still to be mended. */
  findings: (Author & { problem: string })[];
  /** What each failed attempt taught. */
  failures: Fact[];
  passes: RolePass[];
  items: ItemProof[];
  /** On the candidate as it is now. */
  gates: GateResult[];
  /** What workers did against a convention, in words. */
  breaches: string[];
  /** The Human's. */
  notes: string[];
  setAside: (Author & Attempt['setAside'][number])[];
}

interface Author {
  role: string;
  title: string;
}

export interface RolePass extends Author, Pick<Handoff, 'run' | 'summary' | 'evidence'> {
  /** The role's own word for a pass, such as "approved". */
  word: string;
  note: string[];
  /** False once the card or the candidate has changed under it. */
  stands: boolean;
}

export interface ItemProof {
  id: string;
  text: string;
  proof?: { kind: 'commands' } | { kind: 'evidence'; by: string; ref: string; note: string };
}

/** `job` is in flight, or as it was when the step landed. Without one, nothing has happened and nothing is proved. An errand has no card. */
export function stepHistory(config: Config, card: Card | undefined, job: Job | undefined): StepHistory {
  const withTitle = <Entry extends { role: string }>(entry: Entry) => ({
    ...entry,
    title: titleOf(config, entry.role),
  });
  const attempt = job?.attempts[0];
  const passes = attempt && card ? passesIn(config, card, attempt) : [];
  const gates = attempt ? resultsOf(attempt) : [];
  return {
    profile: profileOf(config, card, job),
    route: job ? describeRoute(config, job) : [],
    findings: attempt?.findings.map(withTitle) ?? [],
    failures: job?.facts ?? [],
    passes,
    items: (card ? itemsOf(card, job) : []).map(({ id, text, commands }) => {
      const proof = commands.length > 0 ? provedByGates(commands, gates) : provedByRole(id, passes);
      return { id, text, proof };
    }),
    gates,
    breaches: job?.breaches.map((breach) => tellBreach(config, breach)) ?? [],
    notes: job?.notes ?? [],
    setAside: attempt?.setAside.map(withTitle) ?? [],
  };
}

function passesIn(config: Config, card: Card, attempt: Attempt): RolePass[] {
  const standing = standingHandoffs(attempt, card);
  return attempt.handoffs.map((handoff) => {
    const { run, role, summary, evidence, note } = handoff;
    return {
      run,
      role,
      title: titleOf(config, role),
      word: config.roles.get(role)?.verdicts.pass ?? 'passed',
      summary,
      evidence,
      note: note ? describeNote(note) : [],
      stands: standing.includes(handoff),
    };
  });
}

function provedByGates(commands: string[], gates: GateResult[]): ItemProof['proof'] {
  const green = gates.filter(isGreen).map(({ command }) => command);
  return commands.every((command) => green.includes(command)) ? { kind: 'commands' } : undefined;
}

function provedByRole(id: string, passes: RolePass[]): ItemProof['proof'] {
  for (const { stands, title, evidence } of passes.toReversed()) {
    const proof = evidence.find((each) => each.id === id);
    if (stands && proof) return { kind: 'evidence', by: title, ref: proof.ref, note: proof.note };
  }
  return undefined;
}
