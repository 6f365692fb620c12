import type { Outcome, Usage } from '../../base/contract.ts';
import { formatDuration } from '../../base/format.ts';
import { type Project, runDir } from '../../base/project.ts';
import { listOf, oneLine, the } from '../../base/text.ts';
import { describeSlot } from '../../config/slot.ts';
import type { Role } from '../../config/types.ts';
import { readRequest } from '../../harness/run-files.ts';
import { type RunReport, superviseRun } from '../../harness/supervise.ts';
import { claimOf, forbidStart } from '../../harness/wrapper.ts';
import type { Lane } from '../../lanes/lane.ts';
import { keptRef } from '../../lanes/refs.ts';
import { commitOf, treeOf } from '../../lanes/repository.ts';
import type { Job, Run } from '../../memory/job.ts';
import type { Effect } from '../../policy/actions.ts';
import { spentOn } from '../../policy/budget.ts';
import { atSitting } from '../../policy/council/cast.ts';
import { roleOf, titleOf } from '../../policy/files.ts';
import { FAILURE_NAMES } from '../../policy/model-failure.ts';
import { noteFault, owesNote } from '../../policy/notes.ts';
import { shouldStop } from '../../policy/stop.ts';
import { inspect } from '../../verify/inspect.ts';
import { safeMessage } from '../commit-message.ts';
import { readFiles, whileReadable } from '../files.ts';
import { accountFor, isAccountedFor } from '../forgotten-runs.ts';
import { record } from '../journal.ts';
import { keepCandidate, keepSnapshot } from '../kept.ts';
import { reviewShared } from '../shared-changes.ts';
import { currentWork, type Done, laneOf, notice, type Task } from '../task.ts';
import { clearAway, followUp } from './surround.ts';

/** Starts a recorded run or adopts it, waits for its end, and inspects what it left. The lane is not changed. */
export async function watch(task: Task, { run }: Effect & { type: 'watch' }): Done {
  const { project } = task;
  const adopted = run.startedAt < task.engineStartedAt;
  // Its services went with the engine that started them.
  if (adopted && readRequest(runDir(project, run.id))?.served) forbidStart(runDir(project, run.id));
  recordStart(task, run);
  const { report, stopped } = await supervise(task, run, (usage) => mustStop(task, run, usage));
  const work = atSitting(currentWork(task), run);
  const { job, config } = work;
  const [role, lane] = [roleOf(config, run.role), laneOf(project, job, run.seat)];
  const start = run.on ?? job.candidate.tree;

  const [snapshot, settings] = await Promise.all([
    // A member's files are never put into git, where the others could find them.
    role.writes === 'scratch' || run.sitting ? start : snapshotOf(project, job, run, lane),
    reviewShared(task, job, run, lane),
  ]);
  const outcome = outcomeOf(report.outcome, {
    stopped,
    adopted,
    workLost: !snapshot && (role.writes !== 'nothing' || !adopted),
  });
  const result = outcome.kind === 'result' ? outcome.result : undefined;
  const inspection = await inspect(work, lane, run, snapshot ?? start, result?.evidence ?? []);
  const { changed, setAside, candidate } = inspection;
  await Promise.all([
    snapshot && changed.length + setAside.length > 0 && keepSnapshot(project, job, run.id, snapshot, setAside),
    changed.length > 0 && keepCandidate(project, job, candidate.tree),
  ]);

  recordEnd(task, run, role, { ...report, outcome });
  if (setAside.length > 0) notice(task, `Set aside, as outside ${the(role.title)}'s scope: ${listOf(setAside)}.`);
  const badNote = result && !run.sitting && !owesNote(work, role.name) && noteFault(work, role.name, result);
  if (badNote) notice(task, `The note of ${the(role.title)} is not handed on. ${badNote}`);
  const message = result?.commit ? safeMessage(result.commit) : undefined;
  const ended = { run: run.id, ...report, outcome, inspection: { ...inspection, settings }, message };
  return followUp(task, work, run, { type: 'run-ended', ...ended });
}

export async function supervise(
  task: Task,
  run: Run,
  stopNow: (usage: Usage) => boolean,
): Promise<{ report: RunReport; stopped: boolean }> {
  const { limits } = readFiles(task.project).config;
  let stoppedAfter: number | undefined;
  const report = await superviseRun(runDir(task.project, run.id), {
    id: run.id,
    idleMs: limits.idle,
    workerMs: limits.worker,
    shouldStop: (usage) => {
      if (stopNow(usage)) stoppedAfter ??= Date.now() - run.startedAt;
      return stoppedAfter !== undefined;
    },
    onAnswered: () => task.emit({ type: 'model-answered', run: run.id }),
  });
  await clearAway(task, run, report);
  // The report may be from an earlier watch, which could not record its end.
  const stopped = stoppedAfter !== undefined || stopNow(report.usage);
  // A stopped worker may have been silent for long, and a time budget must see that time.
  return { report: { ...report, ms: Math.max(report.ms, stoppedAfter ?? 0) }, stopped };
}

/** From the lane or, if that has been deleted, from an inspection that an earlier engine did not finish. */
export async function snapshotOf(project: Project, job: Job, run: Run, lane: Lane): Promise<string | undefined> {
  if (lane.hasFiles) return lane.snapshot();
  const kept = await commitOf(project, keptRef(project, job.id, run.id));
  return kept && treeOf(project, kept);
}

/** A slip in a file is no reason to end a worker. */
function mustStop({ project, step, signal }: Task, run: Run, usage: Usage): boolean {
  const now = Date.now();
  const spent = spentOn(usage, now - run.startedAt);
  return signal.aborted || (whileReadable(() => shouldStop(readFiles(project), step, run.id, spent, now)) ?? false);
}

/** An interruption costs nothing, so one that a worker could bring about by itself must count as something else. */
function outcomeOf(
  outcome: Outcome,
  { stopped, adopted, workLost }: Record<'stopped' | 'adopted' | 'workLost', boolean>,
): Outcome {
  if (workLost && outcome.kind === 'result')
    return adopted ? { kind: 'interrupted' } : { kind: 'no-result', cause: 'Its lane was deleted.' };
  if (outcome.kind !== 'interrupted' || stopped || adopted) return outcome;
  return { kind: 'failure', failure: { class: 'crash', message: 'Its process was killed.' } };
}

function recordStart({ project, step }: Task, { id, role, slot, backup, sitting }: Run): void {
  const dir = runDir(project, id);
  if (claimOf(dir) || !readRequest(dir)) return;
  const title = titleOf(readFiles(project).config, role);
  const text = `${title} started${sitting ? ` to ${sitting}` : ''} on ${describeSlot(slot)}${backup ? ', its backup' : ''}.`;
  record(project, { type: 'run-started', step, run: id, role, slot, backup, sitting, text });
}

export function recordEnd(
  { project, step }: Task,
  { id, slot, sitting }: Run,
  role: Role,
  { outcome, usage, ms }: RunReport,
): void {
  // An earlier engine may have come this far, and the journal would count the run twice.
  if (isAccountedFor(project, id)) return;
  accountFor(project, id);
  const [verdict, word, said] = describe(outcome, role);
  const summary = oneLine(said, 1000);
  const text = `${role.title}: ${word} (${formatDuration(ms)}). ${oneLine(said, 200)}`.trim();
  record(project, {
    type: 'run-ended',
    step,
    run: id,
    role: role.name,
    slot,
    sitting,
    outcome: outcome.kind,
    verdict,
    word: verdict && word,
    summary,
    usage,
    ms,
    text,
  });
}

function describe(outcome: Outcome, role: Role) {
  if (outcome.kind === 'result')
    return [outcome.result.verdict, role.verdicts[outcome.result.verdict], outcome.result.summary] as const;
  if (outcome.kind === 'failure')
    return [undefined, FAILURE_NAMES[outcome.failure.class], outcome.failure.message] as const;
  return outcome.kind === 'no-result'
    ? ([undefined, 'no valid result', outcome.cause] as const)
    : ([undefined, 'interrupted', 'Its work is kept.'] as const);
}
