// What a step has been through. `why`, the dashboard and the report all draw this.
import type { Config } from '../config/types.ts';
import type { Fact, GateResult, Handoff, Job } from '../memory/job.ts';
import type { Card } from '../memory/plan.ts';
import { tellBreach } from '../policy/breaches.ts';
import { titleOf } from '../policy/files.ts';
import { isGreen, resultsOf } from '../policy/gates.ts';
import { describeRoute } from '../policy/graph/describe.ts';
import { itemsOf } from '../policy/items.ts';
import { describeNote } from '../policy/notes.ts';
import { profileOf } from '../policy/profile.ts';
import { standingHandoffs } from '../policy/standing.ts';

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
  setAside: (Author & Job['setAside'][number])[];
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

/** `job` is in flight, or as it was when the step landed. Without one, nothing has happened and nothing is proved. */
export function stepHistory(config: Config, card: Card, job: Job | undefined): StepHistory {
  const withTitle = <Entry extends { role: string }>(entry: Entry) => ({
    ...entry,
    title: titleOf(config, entry.role),
  });
  const passes = job ? passesIn(config, card, job) : [];
  const gates = job ? resultsOf(job) : [];
  return {
    profile: profileOf(config, card, job),
    route: job ? describeRoute(config, job) : [],
    findings: job?.findings.map(withTitle) ?? [],
    failures: job?.facts ?? [],
    passes,
    items: itemsOf(card, job).map(({ id, text, commands }) => {
      const proof = commands.length > 0 ? provedByGates(commands, gates) : provedByRole(id, passes);
      return { id, text, proof };
    }),
    gates,
    breaches: job?.breaches.map((breach) => tellBreach(config, breach)) ?? [],
    notes: job?.notes ?? [],
    setAside: job?.setAside.map(withTitle) ?? [],
  };
}

function passesIn(config: Config, card: Card, job: Job): RolePass[] {
  const standing = standingHandoffs(job, card);
  return job.handoffs.map((handoff) => {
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
