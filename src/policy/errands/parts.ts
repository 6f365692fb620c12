// Who works on an errand, and what becomes of their reports.

import { without } from '../../base/data.ts';
import { UsageError } from '../../base/errors.ts';
import { listOf, The } from '../../base/text.ts';
import type { Config, Duty } from '../../config/types.ts';
import { type ErrandContext, roleOf, titleOf } from '../context.ts';
import type { Decision } from '../decision.ts';
import { partOf } from '../runs/cast.ts';
import { decideLaunch } from '../runs/launch.ts';
import { isRejection, reportOf } from '../runs/reports.ts';
import type { Given } from '../stages/verdict.ts';
import type { Part } from '../state/errand.ts';

export function onDuty({ roles }: Config, duty: Duty): Part {
  const found = [...roles.values()].find(({ duties }) => duties[duty]);
  if (!found) throw new UsageError(`No role has the duty "${duty}". Add it under \`duties\` in a role's file.`);
  return { role: found.name, duty };
}

/** How a role is played when it is simply asked. */
export function partFor(config: Config, role: string): Part {
  const { duties } = roleOf(config, role);
  return { role, duty: (['talk', 'audit'] as const).find((duty) => duties[duty]) };
}

/** Launches whoever is next. `does` ends the sentence that gives the reason. */
export function launchPart(context: ErrandContext, does: string): Decision {
  const { role } = partOf(context.errand);
  const proves = context.card?.items.map(({ id }) => id) ?? [];
  return decideLaunch(context, { role, proves }, `${The(titleOf(context, role))} ${does}.`);
}

/** Changes a draft. Gives the reason if the report cannot be used. */
export function onReport(context: ErrandContext, { run, role, result }: Given): string | undefined {
  const { job, attempt, errand } = context;
  const report = reportOf(context, role, result);
  if (!report.text) return 'Its report is empty.';
  const named = [...(report.text.match(/[\w.-]*\w/g) ?? []), ...result.evidence.map(({ id }) => id.trim())];
  const unanswered = without(run.proves, ...named);
  if (unanswered.length > 0 && !isRejection(context, report))
    return `Its report does not answer ${listOf(unanswered, 20)}.`;
  if (report.verdict === 'revise' && report.findings.length === 0)
    report.findings = [{ ids: [], problem: report.summary }];
  attempt.findings = [];
  // The notes are a draft, which goes into the tag once the user agrees.
  if (report.duty === 'notes') errand.reports.push({ ...report, findings: [] });
  else job.unfiled.push(report);
  return undefined;
}
