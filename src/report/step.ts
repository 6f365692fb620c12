import { type FilePatch, parsePatch } from '../base/patch.ts';
import { MEMORY_FOLDER } from '../base/project.ts';
import { readStepRecord } from '../engine/step-record.ts';
import { redact } from '../exec/secrets.ts';
import { patchBetween } from '../lanes/history.ts';
import { fromRoot } from '../lanes/repository.ts';
import type { GateResult, Job } from '../memory/job.ts';
import type { Card } from '../memory/plan.ts';
import type { Question } from '../memory/question.ts';
import { profileNameOf } from '../metrics/groups.ts';
import { NOTHING, type Totals } from '../metrics/totals.ts';
import { IN_STATE } from '../policy/audits.ts';
import { jobOf, titleOf } from '../policy/files.ts';
import { isGreen, resultsOf } from '../policy/gates.ts';
import { itemsOf } from '../policy/items.ts';
import { standingHandoffs } from '../policy/standing.ts';
import type { StepStatus } from '../policy/status.ts';
import type { Report } from './gather.ts';

export interface StepReport {
  card: Card;
  status: StepStatus['status'];
  profile?: string;
  totals: Totals;
  /** Absent once its logs have been pruned, or in another clone. */
  job?: Job;
  items: { id: string; text: string; proof?: { by: string; ref?: string; note: string } }[];
  verdicts: { role: string; word: string; summary: string }[];
  gates: GateResult[];
  questions: Question[];
  /** One for each landing, oldest first, or without a commit for the work in flight. No files if git has lost them. */
  changes: { commit?: string; files?: FilePatch[] }[];
}

type Known = Pick<Report, 'project' | 'files' | 'status' | 'tally'>;

export async function stepReport(known: Known, card: Card, commits: string[]): Promise<StepReport> {
  const { project, files, status, tally } = known;
  const inFlight = jobOf(files.state, card.id);
  const isAtWork = inFlight?.kind === 'step';
  // A step that was reopened has yet to be proved again.
  const record = card.status === 'done' ? readStepRecord(project, card.id) : undefined;
  const job = isAtWork ? inFlight : record?.job;
  const handoffs = job ? standingHandoffs(job, card) : [];
  const gates = job ? resultsOf(job) : [];

  const audits = files.state.audits.filter(({ step }) => step === card.id);
  const said = (role: string | undefined, text: string) =>
    audits.some((each) => each.role === role) ? IN_STATE : text;

  const proofOf = (id: string, commands: string[]) => {
    const isProved = (command: string) => gates.some((gate) => gate.command === command && isGreen(gate));
    if (commands.length > 0) return commands.every(isProved) ? { by: 'Pitwall', note: 'Ran it: green.' } : undefined;
    const handoff = handoffs.findLast(({ evidence }) => evidence.some((proof) => proof.id === id));
    const proof = handoff?.evidence.find((each) => each.id === id);
    return handoff && proof && { by: titleOf(files.config, handoff.role), ref: proof.ref, note: proof.note };
  };
  // The commit may be on another branch, or have the Human's message and no trailer.
  const landed = commits.length === 0 && record ? [record.commit] : commits.toReversed();
  const changes = [
    ...landed.map(async (commit) => ({ commit, files: await codeBetween(known, `${commit}^`, commit) })),
    ...(isAtWork ? [codeBetween(known, inFlight.base, inFlight.candidate.tree).then((files) => ({ files }))] : []),
  ];
  return {
    card,
    status: status.steps.find(({ id }) => id === card.id)?.status ?? 'todo',
    profile: profileNameOf(card.id, tally, files),
    totals: tally.by.step.get(card.id) ?? NOTHING,
    job,
    items: itemsOf(card, job).map(({ id, text, commands }) => ({ id, text, proof: proofOf(id, commands) })),
    verdicts: handoffs.map(({ role, summary }) => ({
      role: titleOf(files.config, role),
      word: files.config.roles.get(role)?.verdicts.pass ?? 'passed',
      summary: said(role, summary),
    })),
    gates,
    questions: status.questions
      .filter(({ step }) => step === card.id)
      .map((each) => ({ ...each, text: said(each.role, each.text) })),
    changes: await Promise.all(changes),
  };
}

/** Why a step that is done shows no evidence, if it shows none. */
export function whyUnproved({ card, job, verdicts }: StepReport): string | undefined {
  if (card.status !== 'done' || verdicts.length > 0) return undefined;
  return job
    ? 'Its card has changed since it was proved, so the evidence is not shown.'
    : 'No evidence is on this machine: it was pruned, or the step was done elsewhere.';
}

async function codeBetween({ project }: Known, from: string, to: string): Promise<FilePatch[] | undefined> {
  const patch = await patchBetween(project, from, to).catch(() => undefined);
  const memory = `${fromRoot(project, MEMORY_FOLDER)}/`;
  return patch === undefined ? undefined : parsePatch(redact(patch)).filter(({ path }) => !path.startsWith(memory));
}
