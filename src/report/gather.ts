import { UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { redactAll, rememberKeys } from '../base/secrets/redact.ts';
import { oneLine } from '../base/text.ts';
import { stepCommitsIn } from '../lanes/git/history.ts';
import { resolveCommit } from '../lanes/git/repository.ts';
import { journalSoFar } from '../metrics/journal-so-far.ts';
import { Tally } from '../metrics/tally.ts';
import { jobOf, type ProjectState, titleOf } from '../policy/context.ts';
import type { Status } from '../policy/status.ts';
import { readFiles } from '../project/files.ts';
import type { JournalEntry } from '../project/journal.ts';
import { learnSecrets } from '../project/learn-secrets.ts';
import { currentStatus } from '../project/public-status.ts';
import { type StepReport, stepReport } from './step.ts';

/** All that a page or a pull request's text says. */
export interface Report {
  project: Project;
  files: ProjectState;
  status: Status;
  at: number;
  since?: string;
  tally: Tally;
  /** The runs, gates, waits and landings of the steps shown and of jobs without a card, oldest first. */
  entries: JournalEntry[];
  /** In the plan's order. */
  steps: StepReport[];
  /** Steps that are counted in the figures, and too many to show. */
  leftOut: number;
}

export const MOST_STEPS = 200;

const SHOWN: JournalEntry['type'][] = ['run-ended', 'gate', 'question-closed', 'landed'];

/** With `since`, only the steps that have landed after that revision. */
export async function gatherReport(project: Project, since?: string): Promise<Report> {
  const files = readFiles(project);
  const status = currentStatus(project);
  const at = Date.now();
  rememberKeys(files.config.providers);
  await learnSecrets(project);
  const range = await rangeOf(project, files, since);
  const commits = range ? await stepCommitsIn(project, [range]) : new Map<string, string[]>();
  const isCovered = (step = '') => since === undefined || commits.has(step);

  const tally = new Tally();
  const entries: JournalEntry[] = [];
  for (const entry of journalSoFar(project, files.state, at)) {
    const step = (entry.type === 'opened' && entry.about) || tally.stepOf(entry);
    if (!isCovered(step)) continue;
    tally.add(entry);
    const isAudit = entry.type === 'run-ended' && files.state.audits.some(({ role }) => role === entry.role);
    const text = isAudit ? `${titleOf(files.config, entry.role)}: ${entry.word ?? entry.outcome}.` : entry.text;
    if (SHOWN.includes(entry.type)) entries.push({ ...entry, step, text });
  }
  const begun = files.plan.cards.filter(
    ({ id, status }) =>
      isCovered(id) && (tally.by.step.has(id) || jobOf(files.state, id) || (status === 'done' && commits.has(id))),
  );
  const hidden = new Set(begun.slice(0, -MOST_STEPS).map(({ id }) => id));
  const report = { project, files, status, at, since, tally, leftOut: hidden.size };
  const steps: StepReport[] = [];
  for (const card of begun.slice(-MOST_STEPS)) steps.push(await stepReport(report, card, commits.get(card.id) ?? []));
  const shown = entries.filter(({ step = '' }) => !hidden.has(step));
  // Before any of it is escaped or cut, after which a secret would not be known.
  return {
    ...report,
    files: { ...files, plan: redactAll(files.plan) },
    ...redactAll({ status, steps, entries: shown }),
  };
}

async function rangeOf(
  project: Project,
  { config }: ProjectState,
  since: string | undefined,
): Promise<string | undefined> {
  const tip =
    (config.branch && (await resolveCommit(project, `refs/heads/${config.branch}`))) ??
    (await resolveCommit(project, 'HEAD'));
  if (since === undefined) return tip;
  const start = since.startsWith('-') ? undefined : await resolveCommit(project, since);
  if (!start)
    throw new UsageError(`--since takes a branch, tag or commit, and git knows none as "${oneLine(since, 80)}".`);
  return tip && `${start}..${tip}`;
}
