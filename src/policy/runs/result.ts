// Whether a worker's result counts, before its job is given it.

import { posix } from 'node:path';
import type { Finding, Outcome, Unread, Verdict, WorkerResult } from '../../base/contract.ts';
import { isAmong } from '../../base/files/path-lists.ts';
import { listOf, oneLine, the } from '../../base/text.ts';
import type { Role } from '../../config/types.ts';
import type { JobContext } from '../context.ts';
import type { Inspection } from '../events.ts';
import { kindOfJob } from '../jobs/kind.ts';
import { countFailure, onMissingResult } from '../stages/failures.ts';
import { noteFault, owesNote } from '../stages/handoff-notes.ts';
import { noteKey, notesFor } from '../stages/notes.ts';
import { isJudge } from '../stages/profile.ts';
import type { Given } from '../stages/verdict.ts';
import type { Run } from '../state/attempt.ts';
import { setbacksOf } from '../state/setbacks.ts';
import { partOf } from './cast.ts';
import { awaitMend, slipOf, withFirstVerdict } from './mending.ts';

type Answer = Extract<Outcome, { kind: 'result' | 'no-result' }>;

/** Changes a draft, for a run whose model did its work. A mend's result stands as that of the run which it mends. */
export function onAnswer(context: JobContext, ended: Omit<Given, 'result'>, outcome: Answer): void {
  const { attempt } = context;
  const { role } = ended;
  const slip = slipOf(context, ended.run);
  // The work has been sent back meanwhile.
  if (ended.run.mends && !slip) return;
  attempt.slips = attempt.slips.filter((each) => each !== slip);
  const given = slip ? { ...ended, run: slip.run, judged: slip.judged, isMended: true } : ended;
  const isJudging = givesJudgment(context, role);
  if (outcome.kind === 'no-result') {
    if (outcome.objection && isJudging) onResult(context, { ...given, result: asRevise(outcome.objection) });
    else onBadForm(context, given, outcome.cause, outcome.unread);
    return;
  }
  const result = slip ? withFirstVerdict(slip, outcome.result, isJudging) : outcome.result;
  if (result) onResult(context, { ...given, result });
  else onMissingResult(context, role, `It gave no verdict, and said: ${slip?.said.slice(-1400)}`);
}

function onBadForm(context: JobContext, given: Omit<Given, 'result'>, cause: string, unread?: Unread): void {
  const { run, role, judged, isMended } = given;
  const isWorthMending = !whyVoid(context, given, 'pass') && !isOutdated(context, run, false);
  if (unread && !isMended && isWorthMending) awaitMend(context, { run, ...unread, cause, judged });
  else onMissingResult(context, role, cause, isMended);
}

function onResult(context: JobContext, given: Given): void {
  const { job } = context;
  const { role, result } = given;
  if (role.output === 'message' && result.verdict !== 'block') {
    onMessage(context, role, given.message);
    return;
  }
  // Whatever voids a pass, a no stands.
  const isNo = givesJudgment(context, role) && (result.verdict === 'revise' || result.findings.length > 0);
  if (isOutdated(context, given.run, isNo)) return;
  const own = setbacksOf(context);
  const { missingResults } = own;
  own.missingResults = 0;
  const voided = isNo ? undefined : whyVoid(context, given, result.verdict);
  if (voided) {
    const { observed, why, essence } = voided;
    countFailure(context, { role: role.name, approach: result.summary, observed, why }, essence);
    return;
  }
  const badNote = noteFault(context, role.name, result);
  if (badNote && !isNo && owesNote(context, role.name)) {
    own.missingResults = missingResults;
    onBadForm(context, given, badNote, { said: JSON.stringify(result), verdict: result.verdict });
    return;
  }
  const fault = kindOfJob(job).onResult(
    context,
    badNote ? { ...given, result: { ...result, handoff: undefined } } : given,
  );
  if (!fault) return;
  own.missingResults = missingResults;
  onMissingResult(context, role, fault);
}

/** Through no fault of the worker's: its card has been edited, or its errand has a note that it never got. */
function isOutdated(context: JobContext, { card, heard }: Run, isNo: boolean): boolean {
  if (context.kind !== 'errand') return card !== context.subject.digest && !isNo;
  const hasMissedNote = heard !== undefined && notesFor(context).some((note) => !heard.includes(noteKey(note)));
  return card !== context.subject.digest || (hasMissedNote && !isNo);
}

function whyVoid(context: JobContext, { role, inspection }: Omit<Given, 'result'>, verdict: Verdict) {
  if (role.writes === 'nothing' && inspection.tampered.length > 0) {
    const why = `${the(role.title)} may change nothing, so its verdict was voided`;
    return { observed: `It changed ${listOf(inspection.tampered)}.`, why, essence: why };
  }
  const missing = [
    ...(inspection.leftOut?.filter(({ needed }) => needed) ?? []),
    ...forbiddenButNamed(context, role, inspection),
  ];
  if (missing.length === 0 || verdict !== 'pass') return undefined;
  const observed = [
    ...missing.map(({ paths, why }) => `${oneLine(listOf(paths), 500)}: ${why}.`),
    'Only files that git tracks or would add in your own folder can land. Do the work in those and leave the others as they were, or answer `block` and say why that cannot be done.',
  ].join('\n');
  const why = 'a part of the change cannot land';
  return { observed, why, essence: `${why} ${observed}` };
}

/** What the user's notes speak of, and no wider scope could let in. */
function forbiddenButNamed(context: JobContext, role: Role, { setAside, wider }: Inspection) {
  if (context.kind !== 'step' || role.writes !== 'targets' || context.card.notes.length === 0) return [];
  const settled = [...(wider?.paths ?? []), ...context.job.scopeRefused];
  const notes = context.card.notes.join('\n');
  const paths = setAside.filter((path) => !isAmong(settled, path) && notes.includes(posix.basename(path)));
  return paths.length > 0 ? [{ paths, why: 'the settings keep it from every worker, whatever a note says' }] : [];
}

function onMessage(context: JobContext, role: Role, message: string | undefined): void {
  if (message) context.attempt.message.text = message;
  else onMissingResult(context, role, 'Its result has no "commit".');
}

/** Also where it is consulted, and so plays no stage. */
const givesJudgment = ({ config, errand }: JobContext, role: Role): boolean =>
  errand
    ? isJudge(config.roles.get(role.name)) && role.output === 'report' && partOf(errand).duty !== 'notes'
    : isJudge(role);

const asRevise = (findings: Finding[]): WorkerResult => ({
  verdict: 'revise',
  summary: 'It objected, in a result that could not be read whole.',
  evidence: [],
  findings,
});
