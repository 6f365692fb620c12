import type { FilePatch } from '../base/patch.ts';
import { candidateChange, landedChange, readChange } from '../history/changes.ts';
import { type ItemProof, type StepHistory, stepHistory } from '../history/step.ts';
import type { Card } from '../memory/plan.ts';
import { profileNameOf } from '../metrics/groups.ts';
import { NOTHING, type Totals } from '../metrics/totals.ts';
import { jobOf } from '../policy/context.ts';
import type { Question } from '../policy/questions/table.ts';
import { IN_STATE } from '../policy/runs/reports.ts';
import type { StepStatus } from '../policy/status.ts';
import { readStepRecord } from '../project/step-record.ts';
import type { Report } from './gather.ts';

export interface StepReport {
  card: Card;
  status: StepStatus['status'];
  profile?: string;
  totals: Totals;
  /** False once its logs have been pruned, or in another clone. */
  hasEvidence: boolean;
  /** With only the passes that stand. */
  history: StepHistory;
  questions: Question[];
  /** One for each landing, oldest first, or without a commit for the work in flight. No files if git has lost them. */
  changes: { commit?: string; files?: FilePatch[] }[];
}

type Known = Pick<Report, 'project' | 'files' | 'status' | 'tally'>;

export async function stepReport(known: Known, card: Card, commits: string[]): Promise<StepReport> {
  const { project, files, status, tally } = known;
  const inFlight = jobOf(files.state, card.id);
  const atWork = inFlight?.kind === 'step' ? inFlight : undefined;
  // A step that was reopened has yet to be proved again.
  const record = card.status === 'done' ? readStepRecord(project, card.id) : undefined;
  const job = atWork ?? record?.job;
  const history = stepHistory(files.config, card, job);

  // What an auditor found is kept out of git, and so out of a page that may be passed around.
  const isAuditor = (role?: string) =>
    files.state.audits.some((audit) => audit.step === card.id && audit.role === role);
  const passes = history.passes
    .filter(({ stands }) => stands)
    .map((pass) => (isAuditor(pass.role) ? { ...pass, summary: IN_STATE } : pass));
  const questions = status.questions
    .filter(({ step }) => step === card.id)
    .map((question) => (isAuditor(question.role) ? { ...question, text: IN_STATE } : question));

  // The commit may be on another branch, or have the Human's message and no trailer.
  const landed = commits.length === 0 && record ? [record.commit] : commits.toReversed();
  const changes = [...landed.map(landedChange), ...(atWork ? [candidateChange(atWork)] : [])].map(async (change) => ({
    commit: change.kind === 'landed' ? change.to : undefined,
    files: await readChange(project, change).catch(() => undefined),
  }));
  return {
    card,
    status: status.steps.find(({ id }) => id === card.id)?.status ?? 'todo',
    profile: profileNameOf(card.id, tally, files),
    totals: tally.by.step.get(card.id) ?? NOTHING,
    hasEvidence: job !== undefined,
    history: { ...history, passes },
    questions,
    changes: await Promise.all(changes),
  };
}

/** Why a step that is done shows no evidence, if it shows none. */
export function whyUnproved({ card, hasEvidence, history }: StepReport): string | undefined {
  if (card.status !== 'done' || history.passes.length > 0) return undefined;
  return hasEvidence
    ? 'Its card has changed since it was proved, so the evidence is not shown.'
    : 'No evidence is on this machine: it was pruned, or the step was done elsewhere.';
}

export const describeProof = (proof: NonNullable<ItemProof['proof']>): { by: string; ref?: string; note: string } =>
  proof.kind === 'commands' ? { by: 'Pitwall', note: 'Ran it: green.' } : proof;
