// What a job leaves in the memory files. Each effect can be repeated, and adds nothing the second time.

import { redact } from '../../base/secrets/redact.ts';
import { the } from '../../base/text.ts';
import { makeTag } from '../../lanes/git/history.ts';
import { recordEntry } from '../../memory/decisions.ts';
import { roleOf, titleOf } from '../../policy/context.ts';
import { minutesOf } from '../../policy/council/outcome.ts';
import type { EffectOf } from '../../policy/decision.ts';
import { IN_STATE, namesWeaknesses, wholeReport } from '../../policy/runs/reports.ts';
import { record } from '../../project/journal.ts';
import { writeChanges } from '../save-state.ts';
import { currentContext, type Done, type EffectContext, notice } from './context.ts';

export async function fileReport(task: EffectContext): Done {
  const { project, step } = task;
  const context = currentContext(task);
  const { job, subject, errand } = context;
  const [report] = job.unfiled;
  if (!report) return undefined;
  const { title, verdicts } = roleOf(context, report.role);
  const text = wholeReport(report);
  const isPrivate = namesWeaknesses(context, report);
  const entry = recordEntry(project, {
    kind: 'report',
    title: `${title}: ${redact(subject.title)}`,
    step: errand?.kind === 'ask' ? errand.about : step,
    ...(isPrivate ? { text: IN_STATE } : { summary: `(${verdicts[report.verdict]}) ${report.summary}`, text }),
    at: report.at,
  });
  record(project, {
    type: 'report',
    step,
    role: report.role,
    report: text,
    request: errand?.kind === 'ask' && !errand.by ? errand.text : undefined,
    text: `${title}'s report is ${entry}${isPrivate ? ', in STATE.yaml' : ''}.`,
  });
  return { type: 'report-filed', entry };
}

export async function fileCouncil(task: EffectContext): Done {
  const { project, step } = task;
  const { job, subject, config } = currentContext(task);
  if (!job.council) return undefined;
  const { role, at } = job.council;
  const who = titleOf(config, role);
  const minutes = minutesOf(job.council);
  const title = `${who}'s council: ${redact(subject.title)}`;
  const entry = recordEntry(project, { kind: 'decision', title, step, text: minutes, at });
  const text = `The decision of ${the(who)}'s council is ${entry}.`;
  record(project, { type: 'report', step, role, report: minutes, text });
  return { type: 'council-closed' };
}

export async function close(task: EffectContext, { changes = {}, tag, news }: EffectOf<'close'>): Done {
  writeChanges(task.project, changes);
  if (tag) await makeTag(task.project, tag.name, tag.commit, tag.notes);
  if (news) notice(task, news);
  return { type: 'closed' };
}
