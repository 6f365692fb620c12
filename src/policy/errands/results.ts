// What a worker's result does to a draft of its errand.

import { listOf } from '../../base/text.ts';
import type { Errand } from '../../memory/errands.ts';
import type { Work } from '../files.ts';
import { reportOf } from '../reports.ts';
import type { Given } from '../verdict.ts';
import { onTopics } from './debate.ts';
import { onPlanned } from './planning.ts';
import { onReply } from './talking.ts';

/** Gives the reason if the result cannot be used. */
export function onErrandResult(work: Work, errand: Errand, given: Given): string | undefined {
  if (errand.kind === 'plan') return onPlanned(work, errand, given);
  if (errand.kind === 'talk') return onReply(work, errand, given);
  if (errand.kind === 'debate') return onTopics(errand, given.result);
  const { run, role, result } = given;
  const report = reportOf(work, role, result);
  if (!report.text) return 'Its report is empty.';
  const named = [...(report.text.match(/[\w.-]*\w/g) ?? []), ...result.evidence.map(({ id }) => id.trim())];
  const unanswered = run.proves.filter((id) => !named.includes(id));
  if (unanswered.length > 0) return `Its report does not answer ${listOf(unanswered, 20)}.`;
  if (report.verdict === 'revise' && report.findings.length === 0)
    report.findings = [{ ids: [], problem: report.summary }];
  work.job.findings = [];
  // The notes are a draft, which goes into the tag once the Human agrees.
  if (report.duty === 'notes') errand.reports.push({ ...report, findings: [] });
  else work.job.unfiled.push(report);
  return undefined;
}
