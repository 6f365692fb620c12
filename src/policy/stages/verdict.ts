// What a worker's objection, or its question, does to a draft of its job.

import { posix } from 'node:path';
import type { Finding, Usage, WorkerResult } from '../../base/contract.ts';
import { union } from '../../base/data.ts';
import { listOf, oneLine, The, the } from '../../base/text.ts';
import { MAIN } from '../../config/models.ts';
import type { Role } from '../../config/types.ts';
import type { JobContext, StepContext } from '../context.ts';
import type { Inspection } from '../events.ts';
import { ask } from '../questions/ask.ts';
import { blockedQuestion } from '../questions/run/blocked.ts';
import { disputeQuestion } from '../questions/step/dispute.ts';
import { retireIfRacing } from '../races/race.ts';
import { noteEffort } from '../routing/learning.ts';
import type { Run } from '../state/attempt.ts';
import { countFailure } from './failures.ts';
import { recordFindings, recordObjection } from './objections.ts';
import { isJudge, stageOf } from './profile.ts';
import { addFact, lastApproach, sendBack } from './send-back.ts';
import { hasBuilderPassed, isOvertaken } from './standing.ts';

export interface Given {
  run: Run;
  role: Role;
  result: WorkerResult;
  inspection: Inspection;
  message?: string;
  usage: Usage;
  /** The candidate that the run started on. */
  judged: string;
  /** The result has been through a mend, and gets no second. */
  isMended?: boolean;
}

/** A judge's finding is open whatever the verdict beside it says. A report's findings are only filed. */
export const objects = ({ role, result }: Given): boolean =>
  role.output !== 'report' && (result.verdict === 'revise' || (isJudge(role) && result.findings.length > 0));

/** A no that names no finding is one itself. */
export const findingsIn = ({ findings, question, summary }: Said): Finding[] =>
  findings.length > 0 ? findings : [{ ids: [], problem: question || summary }];

type Said = Pick<WorkerResult, 'verdict' | 'summary' | 'findings' | 'question'>;
type Refusal = Pick<Given, 'role' | 'judged'> & { run: Pick<Run, 'after' | 'overtaken'>; result: Said };

/** `target` is the role that the profile sends it to. */
export function onRevise(context: StepContext, given: Refusal, target?: string): void {
  const { job, attempt } = context;
  const { run, role, result } = given;
  const isOwnWork = !isJudge(role) && !target;
  const author = isOwnWork ? { role: role.name, approach: result.summary } : lastApproach(context);
  const findings = recordFindings(context, role.name, findingsIn(result));
  const isSentBack = isOvertaken(attempt, run);
  if (isJudge(role)) {
    noteEffort(job, role.name, { objected: attempt.candidate.tree });
    recordObjection(context, role.name, given.judged);
    if (!isSentBack && hasBuilderPassed(context)) attempt.undone = attempt.handoffs;
  }
  sendBack(context, target ?? author.role);
  if (target && stageOf(context, target)?.fresh && attempt.candidate.files > 0) attempt.startOver = true;
  // Judges who object side by side cost one attempt between them.
  if (isSentBack) return;
  const problems = findings.map(({ problem }) => problem).join(' ');
  const answered = `${the(role.title)} answered "${role.verdicts[result.verdict]}"`;
  const why = result.verdict === 'pass' ? `${answered} but left findings` : answered;
  const times = 1 + Math.max(...findings.map(({ repeats = 0 }) => repeats));
  countFailure(context, { ...author, observed: oneLine(problems, 600), why }, `${role.name} ${problems}`, times);
}

/** It goes to the stage that the profile names, or else to the user. A racer's waits until it has won. */
export function onBlocked(context: StepContext, given: Refusal & Pick<Given, 'result'>): void {
  const { role, result } = given;
  if (retireIfRacing(context, `it asked: ${result.question || result.summary}`, result)) return;
  const target = stageOf(context, role.name)?.block;
  if (target) onRevise(context, given, target);
  else askUser(context, given);
}

const pathsInProject = (paths: string[]): string[] =>
  union(paths.map((path) => posix.normalize(oneLine(path)))).filter((path) => !/^(?:\/|\.\.?(?:\/|$))/.test(path));

export function askUser(context: JobContext, { role, result }: Pick<Given, 'role' | 'result'>): void {
  const { protectedTests, disputed } = context.attempt;
  const wish = result.sideTask && `It wanted a side task, and has none left: ${result.sideTask.request}`;
  const asked = oneLine([result.question || result.summary, wish].filter(Boolean).join(' '));
  const why = `${the(role.title)} asked the user`;
  addFact(context, { role: role.name, approach: result.summary, observed: asked, why });
  const about = { role: role.name, stuck: (context.kind === 'step' && role.name !== MAIN) || undefined };
  const paths = role.writes === 'targets' && context.card?.targets.length ? pathsInProject(result.paths ?? []) : [];
  if (paths.length > 0) {
    const text = `${The(role.title)} asks: ${asked}\nIt needs to change ${listOf(paths, 20)}.`;
    ask(context, blockedQuestion, { ...about, text, paths });
  } else if (role.writes === 'targets' && protectedTests.some((path) => !disputed.includes(path))) {
    const text = `${The(role.title)} disputes ${listOf(protectedTests)}, which it may not change: ${asked}`;
    ask(context, disputeQuestion, { ...about, text });
  } else ask(context, blockedQuestion, { ...about, text: `${The(role.title)} asks: ${asked}` });
}
