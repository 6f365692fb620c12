import { UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { redactAll, rememberKeys } from '../base/secrets/redact.ts';
import { oneLine } from '../base/text.ts';
import { candidateChange, landedChange, readChange } from '../history/changes.ts';
import { racerChange, rivalsIn } from '../history/race.ts';
import { stepHistory } from '../history/step.ts';
import { stepCommitsIn } from '../lanes/git/history.ts';
import type { Comparison } from '../lanes/git/patches.ts';
import { resolveCommit } from '../lanes/git/repository.ts';
import type { Card } from '../memory/plan.ts';
import { profileNameOf } from '../metrics/groups.ts';
import { journalSoFar, Tally } from '../metrics/tally.ts';
import { NOTHING } from '../metrics/totals.ts';
import { jobOf, type ProjectState, titleOf } from '../policy/context.ts';
import { isRacing } from '../policy/races/race.ts';
import { reviewList, unreviewed } from '../policy/review/list.ts';
import { IN_STATE } from '../policy/runs/reports.ts';
import type { Status } from '../policy/status.ts';
import { readFiles } from '../project/files.ts';
import type { JournalEntry } from '../project/journal.ts';
import { isCommitOf } from '../project/landed-commits.ts';
import { learnSecrets } from '../project/learn-secrets.ts';
import { currentStatus } from '../project/public-status.ts';
import { readStepRecord } from '../project/step-record.ts';

/** All that a page or a pull request's text says. */
export type ProjectReport = Awaited<ReturnType<typeof gatherReport>>;

const MOST_STEPS = 200;

const SHOWN: JournalEntry['type'][] = ['run-ended', 'gate', 'question-closed', 'landed'];

/** With `since`, only the steps that have landed after that revision. */
export async function gatherReport(project: Project, since?: string) {
  const files = readFiles(project);
  const status = currentStatus(project);
  const at = Date.now();
  rememberKeys(files.config.providers);
  await learnSecrets(project);
  const range = await rangeOf(project, files, since);
  const commits = range ? await stepCommitsIn(project, [range]) : new Map<string, string[]>();
  const isCovered = (step = '') => since === undefined || commits.has(step);

  const tally = new Tally();
  // The runs, gates, waits and landings of the steps shown and of jobs without a card, oldest first.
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
  // They are counted in the figures, and too many to show.
  const hidden = new Set(begun.slice(0, -MOST_STEPS).map(({ id }) => id));
  const report = { project, files, status, at, since, tally, leftOut: hidden.size };
  const steps: StepReport[] = [];
  for (const card of begun.slice(-MOST_STEPS)) {
    const own: string[] = [];
    for (const commit of commits.get(card.id) ?? []) if (await isCommitOf(project, commit, card)) own.push(commit);
    steps.push(await stepReport(report, card, own));
  }
  const shown = entries.filter(({ step = '' }) => !hidden.has(step));
  // Before any of it is escaped or cut, after which a secret would not be known.
  const redacted = redactAll({ status, steps, entries: shown, review: toReview(files, isCovered) });
  return { ...report, ...redacted, files: { ...files, plan: redactAll(files.plan) } };
}

/** What an auditor doubts is kept out of a page that may be passed around. */
function toReview(files: ProjectState, isCovered: (step: string) => boolean) {
  const doubts = files.state.doubts.filter(({ role }) => !files.config.roles.get(role)?.duties.audit);
  return unreviewed(reviewList({ ...files, state: { ...files.state, doubts } })).filter(({ id }) => isCovered(id));
}

async function rangeOf(project: Project, { config }: ProjectState, since?: string): Promise<string | undefined> {
  const tip =
    (config.branch && (await resolveCommit(project, `refs/heads/${config.branch}`))) ??
    (await resolveCommit(project, 'HEAD'));
  if (since === undefined) return tip;
  const start = since.startsWith('-') ? undefined : await resolveCommit(project, since);
  if (!start)
    throw new UsageError(`--since takes a branch, tag or commit, and git knows none as "${oneLine(since, 80)}".`);
  return tip && `${start}..${tip}`;
}

export type StepReport = Awaited<ReturnType<typeof stepReport>>;

type Known = { project: Project; files: ProjectState; status: Status; tally: Tally };

async function stepReport(known: Known, card: Card, commits: string[]) {
  const { project, files, status, tally } = known;
  const inFlight = jobOf(files.state, card.id);
  const atWork = inFlight?.kind === 'step' ? inFlight : undefined;
  // A step that was reopened has yet to be proved again.
  const record = card.status === 'done' ? readStepRecord(project, card.id, card) : undefined;
  const job = atWork ?? record?.job;
  const history = stepHistory(files, card, job);

  // What an auditor found is kept out of git, and so out of a page that may be passed around.
  const isAuditor = (role?: string) =>
    files.state.audits.some((audit) => audit.step === card.id && audit.role === role);
  const passes = history.passes
    .filter(({ stands }) => stands)
    .map((pass) => (isAuditor(pass.role) ? { ...pass, summary: IN_STATE } : pass));
  const questions = status.questions
    .filter(({ step }) => step === card.id)
    .map((question) => (isAuditor(question.role) ? { ...question, text: IN_STATE } : question));

  // The commit may be on another branch, or have the user's message and no trailer.
  const landed = commits.length === 0 && record ? [record.commit] : commits.toReversed();
  const read = async (change: Comparison, whose: { commit?: string; racer?: number } = {}) => ({
    ...whose,
    files: (await readChange(project, change).catch(() => undefined))?.files,
  });
  const changes = [
    ...landed.map((commit) => read(landedChange(commit), { commit })),
    ...(atWork && !isRacing(atWork) ? [read(candidateChange(atWork))] : []),
  ];
  const rivals = rivalsIn(history.race).map((racer) => read(racerChange(racer), { racer: racer.number }));
  return {
    card,
    status: status.steps.find(({ id }) => id === card.id)?.status ?? 'todo',
    profile: profileNameOf(card.id, tally, files),
    totals: tally.by.step.get(card.id) ?? NOTHING,
    /** False once its logs have been pruned, or in another clone. */
    hasEvidence: job !== undefined,
    history: {
      ...history,
      passes,
      doubts: history.doubts.filter(({ role }) => !files.config.roles.get(role)?.duties.audit),
    },
    questions,
    /** One for each landing, oldest first, or without a commit for the work in flight. No files if git has lost them. */
    changes: await Promise.all(changes),
    rivals: await Promise.all(rivals),
  };
}

/** Why a step that is done shows no evidence, if it shows none. */
export function whyUnproved({ card, hasEvidence, history }: StepReport): string | undefined {
  if (card.status !== 'done' || history.passes.length > 0) return undefined;
  return hasEvidence
    ? 'Its card has changed since it was proved, so the evidence is not shown.'
    : 'No evidence is on this machine: it was pruned, or the step was done elsewhere.';
}
