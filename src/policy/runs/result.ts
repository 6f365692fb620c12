// What is asked of every result, before its kind of job reads it.
import { listOf, oneLine, the } from '../../base/text.ts';
import type { JobContext } from '../context.ts';
import { kindOfJob } from '../jobs/table.ts';
import { countFailure, onMissingResult } from '../stages/failures.ts';
import { noteFault, owesNote } from '../stages/handoff-notes.ts';
import type { Given } from '../stages/verdict.ts';

/** Changes a draft. */
export function onResult(context: JobContext, given: Given): void {
  const { job } = context;
  const { role, result } = given;
  const { missingResults } = job;
  job.missingResults = 0;
  const voided = whyVoid(given);
  if (voided) {
    const { observed, why, essence } = voided;
    countFailure(context, { role: role.name, approach: result.summary, observed, why }, essence);
    return;
  }
  const badNote = noteFault(context, role.name, result);
  const usable = badNote ? { ...given, result: { ...result, handoff: undefined } } : given;
  const fault = badNote && owesNote(context, role.name) ? badNote : kindOfJob(job).onResult(context, usable);
  if (!fault) return;
  job.missingResults = missingResults;
  onMissingResult(context, role, fault);
}

function whyVoid({ role, result, inspection }: Given) {
  if (role.writes === 'nothing' && inspection.tampered.length > 0) {
    const why = `${the(role.title)} may change nothing, so its verdict was voided`;
    return { observed: `It changed ${listOf(inspection.tampered)}.`, why, essence: why };
  }
  const missing = inspection.leftOut?.filter(({ needed }) => needed) ?? [];
  if (missing.length === 0 || result.verdict !== 'pass') return undefined;
  const observed = [
    ...missing.map(({ paths, why }) => `${oneLine(listOf(paths), 500)}: ${why}.`),
    'Only files that git tracks or would add in your own folder can land. Do the work in those and leave the others as they were, or answer `block` and say why that cannot be done.',
  ].join('\n');
  const why = 'a part of the change cannot land';
  return { observed, why, essence: `${why} ${observed}` };
}
