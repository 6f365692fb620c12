// Routes a worker's result, on a draft of its job.
import type { Usage, WorkerResult } from '../base/contract.ts';
import { listOf, oneLine, The, the } from '../base/text.ts';
import { MAIN } from '../config/models.ts';
import type { Role } from '../config/types.ts';
import type { Run } from '../memory/job.ts';
import { addFact, countAttempt, lastApproach, onMissingResult, sendBack, withoutNoise } from './attempts.ts';
import { isOvertaken } from './beside.ts';
import { onErrandResult } from './errands/results.ts';
import type { Inspection, LeftOut } from './events.ts';
import type { Work } from './files.ts';
import { noteEffort } from './graph/learning.ts';
import { onTriaged } from './graph/triage.ts';
import { noteFault, noteOf, owesNote } from './notes.ts';
import { onPass } from './passing.ts';
import { isEvaluator, profileOf, repairerOf, stageOf } from './profile.ts';
import { ask } from './questions.ts';
import { tidy } from './reports.ts';
import { helpersOf, startSideTask } from './side-tasks.ts';

export interface Given {
  run: Run;
  role: Role;
  result: WorkerResult;
  inspection: Inspection;
  message?: string;
  usage: Usage;
  /** The candidate that the run started on. */
  judged: string;
}

export function onVerdict(work: Work, given: Given): void {
  const { job } = work;
  const { role, result, inspection } = given;
  const { missingResults } = job;
  job.missingResults = 0;
  if (role.writes === 'nothing' && inspection.tampered.length > 0) {
    const observed = `It changed ${listOf(inspection.tampered)}.`;
    const why = `${the(role.title)} may change nothing, so its verdict was voided`;
    countAttempt(work, { role: role.name, approach: result.summary, observed, why }, why);
    return;
  }
  const missing = inspection.leftOut?.filter(({ needed }) => needed) ?? [];
  if (missing.length > 0 && result.verdict === 'pass') {
    rejectHalf(work, role, result.summary, missing);
    return;
  }
  const badNote = noteFault(work, role.name, result);
  const usable = badNote ? { ...given, result: { ...result, handoff: undefined } } : given;
  const fault = badNote && owesNote(work, role.name) ? badNote : route(work, usable);
  if (!fault) return;
  job.missingResults = missingResults;
  onMissingResult(work, role, fault);
}

function rejectHalf(work: Work, role: Role, approach: string, missing: LeftOut[]): void {
  const observed = [
    ...missing.map(({ paths, why }) => `${oneLine(listOf(paths), 500)}: ${why}.`),
    'Only files that git tracks or would add in your own folder can land. Do the work in those and leave the others as they were, or answer `block` and say why that cannot be done.',
  ].join('\n');
  const why = 'a part of the change cannot land';
  countAttempt(work, { role: role.name, approach, observed, why }, `${why} ${observed}`);
}

/** Gives the reason if the result cannot be used. */
function route(work: Work, given: Given): string | undefined {
  const { job, errand } = work;
  const { role, result } = given;
  const stage = stageOf(work, role.name);
  const [isBlock, note] = [result.verdict === 'block', noteOf(result)];
  if (note && job.kind === 'step') job.noteBack = { role: role.name, note };
  if (isBlock && result.sideTask && helpersOf(work, role.name).length > 0) return startSideTask(work, role, result);
  if (stage?.advisory) onPass(work, given);
  else if (isBlock && !stage?.block && role.output !== 'talk') askHuman(work, given);
  else if (errand) return onErrandResult(work, errand, given);
  else if (role.output === 'triage') return onTriaged(work, role, result);
  else if (isBlock) onRevise(work, given, stage?.block);
  else if (role.output === 'report') onPass(work, given);
  // An evaluator's finding is open whatever the verdict beside it says.
  else if (result.verdict === 'revise' || (isEvaluator(role) && result.findings.length > 0))
    onRevise(work, given, stage?.revise);
  else onPass(work, given);
  return undefined;
}

function onRevise(work: Work, { run, role, result }: Given, target: string | undefined): void {
  const { job, card, config } = work;
  const findings = tidy(
    result.findings.length > 0 ? result.findings : [{ ids: [], problem: result.question || result.summary }],
  );
  const own = !isEvaluator(role) && !target;
  const author = own ? { role: role.name, approach: result.summary } : lastApproach(work);
  const problems = findings.map(({ problem }) => problem).join(' ');
  const open = findings.map((each) => {
    const earlier = job.findings.find(({ problem }) => withoutNoise(problem) === withoutNoise(each.problem));
    return { ...each, role: role.name, repeats: earlier && (earlier.repeats ?? 0) + 1 };
  });
  job.findings = [...job.findings.filter((each) => each.role !== role.name), ...open];
  if (job.kind === 'audit') return;
  const profile = profileOf(config, card, job);
  const isSentBack = isOvertaken(job, run);
  if (isEvaluator(role)) noteEffort(job, role.name, { objected: job.candidate.tree });
  sendBack(work, target ?? (own ? role.name : repairerOf(profile)));
  job.startOver ||= job.candidate.files > 0 && profile.stages.some((stage) => stage.role === target && stage.fresh);
  // Judges who object side by side cost one attempt between them.
  if (isSentBack) return;
  const answered = `${the(role.title)} answered "${role.verdicts[result.verdict]}"`;
  const why = result.verdict === 'pass' ? `${answered} but left findings` : answered;
  countAttempt(
    work,
    { ...author, observed: oneLine(problems, 600), why },
    `${role.name} ${problems}`,
    1 + Math.max(...open.map(({ repeats = 0 }) => repeats)),
  );
}

function askHuman(work: Work, { role, result }: Given): void {
  const { job, state, now } = work;
  const wish = result.sideTask && `It wanted a side task, and has none left: ${result.sideTask.request}`;
  const asked = oneLine([result.question || result.summary, wish].filter(Boolean).join(' '), 1500);
  const disputes = role.writes === 'targets' && job.protectedTests.some((path) => !job.disputed.includes(path));
  addFact(work, {
    role: role.name,
    approach: result.summary,
    observed: asked,
    why: `${the(role.title)} asked the Human`,
  });
  const text = disputes
    ? `${The(role.title)} disputes ${listOf(job.protectedTests)}, which it may not change: ${asked}`
    : `${The(role.title)} asks: ${asked}`;
  ask(state, job.id, now, {
    kind: disputes ? 'dispute' : 'blocked',
    role: role.name,
    text,
    stuck: (job.kind === 'step' && role.name !== MAIN) || undefined,
  });
}
