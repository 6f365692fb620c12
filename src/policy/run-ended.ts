// What the end of a run does to a draft of its job.

import { abridged } from '../base/path-lists.ts';
import { assign } from '../base/record.ts';
import { listOf, oneLine, the } from '../base/text.ts';
import { leavesWork } from '../config/traits.ts';
import type { Role } from '../config/types.ts';
import type { Run } from '../memory/job.ts';
import type { Spent } from '../memory/state.ts';
import { onMissingResult, sendBack } from './attempts.ts';
import { noteBreaches } from './breaches.ts';
import { addSpent, spentOn, workerBudgetReached } from './budget.ts';
import { replaceCandidate } from './candidate.ts';
import { addChecks, forgetAnswers } from './checks.ts';
import { onMemberEnded } from './council/sittings.ts';
import type { Inspection, RunEnded } from './events.ts';
import { jobOf, roleOf, union, type Work } from './files.ts';
import { noteEffort } from './graph/learning.ts';
import { askAboutCostlyFailures, isCostlyHabit, onModelFailure } from './model-failure.ts';
import { isEvaluator } from './profile.ts';
import { ask, leaveLaneIfHeld, withdraw } from './questions.ts';
import { onVerdict } from './verdict.ts';

const MAX_SET_ASIDE_RUNS = 10;

export const STOPPED_BY_HUMAN = 'you stopped it';

export function onRunEnded(work: Work, event: RunEnded): void {
  const { job, state, config } = work;
  const { outcome, inspection } = event;
  const run = job.runs.find(({ id }) => id === event.run);
  // A run beside it has just changed the candidate, so it is inspected again.
  if (!run || (inspection.onto ?? job.candidate.tree) !== job.candidate.tree) return;
  const role = roleOf(config, run.role);
  const spent = spentOn(event.usage, event.ms);
  const judged = run.on ?? job.candidate.tree;
  job.runs = job.runs.filter((each) => each !== run);
  pay(work, role, spent);
  if (!run.sitting) keepWork(work, run, role, inspection);
  askAboutSettings(work, role, inspection);
  if (!run.sitting) noteBreaches(job, role.name, event);

  if (outcome.kind === 'interrupted') onInterrupted(work, run, role, spent);
  if (run.sitting) onMemberEnded(work, run, outcome, spent);
  else if (outcome.kind === 'failure') {
    if (isCostlyHabit(work, outcome.failure, spent)) askAboutCostlyFailures(work, role, outcome.failure);
    else onModelFailure(work, run, outcome.failure);
  } else if (outcome.kind !== 'interrupted') {
    if (onModelAnswered(work, run)) assign(job, { faults: 0, retried: false, outage: undefined });
    if (outcome.kind === 'no-result') onMissingResult(work, role, outcome.cause);
    else if (role.output === 'message' && outcome.result.verdict !== 'block') onMessage(work, role, event.message);
    // A verdict on a card that has since been edited is void, through no fault of the worker's.
    else if (run.card === work.card.digest) onVerdict(work, { ...event, run, role, result: outcome.result, judged });
  }
  leaveLaneIfHeld(state, job);
}

/** Gives false if the model that has been failing is that of another role, beside this run. */
export function onModelAnswered({ state, job }: Work, run: Run | undefined): boolean {
  if (run?.seat !== undefined && job.outage && job.outage.role !== run.role) return false;
  withdraw(state, ({ step, kind }) => step === job.id && kind === 'model-failure');
  return true;
}

/** A side task is paid for by the step that asked for it too. */
function pay({ job, state, errand }: Work, role: Role, spent: Spent): void {
  const asker = errand?.by ? jobOf(state, errand.about ?? '') : undefined;
  for (const payer of [job, state, ...(asker ? [asker] : [])]) payer.spent = addSpent(payer.spent, spent);
  noteEffort(job, role.name, { spent });
}

function onInterrupted(work: Work, run: Run, role: Role, spent: Spent): void {
  const { job, state, now } = work;
  const overspent = workerBudgetReached(work, spent);
  const isAsked = state.questions.some(({ step, kind }) => step === job.id && kind === 'stopped');
  if (overspent) ask(state, job.id, now, { kind: 'budget', text: `${overspent} Its work is kept.` });
  else if (run.stop === STOPPED_BY_HUMAN && !isAsked) {
    const text = `You stopped ${the(role.title)} on ${job.id}. Its work is kept.`;
    ask(state, job.id, now, { kind: 'stopped', role: role.name, text });
  }
}

function onMessage(work: Work, role: Role, message: string | undefined): void {
  if (message) work.job.message.text = message;
  else onMissingResult(work, role, 'Its result has no "commit".');
}

function keepWork(
  work: Work,
  run: Run,
  role: Role,
  { candidate, changed, written, setAside, wider, leftOut = [] }: Inspection,
): void {
  const { job } = work;
  const entries = [{ paths: abridged(setAside) }, ...leftOut.map(({ paths, why }) => ({ paths, why }))];
  const added = entries
    .filter(({ paths }) => paths.length > 0)
    .map((entry) => ({ run: run.id, role: role.name, ...entry }));
  job.setAside = [...job.setAside, ...added].slice(-MAX_SET_ASIDE_RUNS);
  if (!leavesWork(role)) return;
  // An earlier pass of its own does not cover what it has written since.
  if (changed.length > 0 && !isEvaluator(role)) sendBack(work, role.name);
  job.unfinished = role.name;
  job.wider = wider && { ...wider, role: role.name, tried: false, gates: [] };
  addChecks(
    work,
    leftOut.map(({ paths, why }) => ({
      path: oneLine(listOf(paths), 300),
      why: `it was changed and does not land (${why}). The rest must be whole without it`,
    })),
  );
  if (changed.length === 0) return;
  replaceCandidate(work, candidate, { harmless: isEvaluator(role) });
  if (role.writes === 'tests') {
    job.writtenTests = abridged(union(job.writtenTests, written));
    job.newTests = abridged(union(job.newTests, written));
  }
  // An answer about a check does not cover a later change to the same file.
  forgetAnswers(
    work,
    job.candidate.checks.filter(({ path }) => changed.includes(path)).map(({ id }) => id),
  );
}

function askAboutSettings({ job, state, now }: Work, role: Role, { settings }: Inspection): void {
  if (settings.length === 0) return;
  const keys = listOf(settings.map(({ key }) => key));
  const text = `While ${the(role.title)} ran, ${keys} changed in the repository's git settings, which shape how steps are committed. If that was not you, restore them.`;
  ask(state, job.id, now, { kind: 'repository', text, settings });
}
