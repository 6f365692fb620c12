// What errands leave behind. Each can be repeated, and adds nothing the second time.
import { editFile } from '../../base/files.ts';
import { shortHash } from '../../base/format.ts';
import { listOf, plural } from '../../base/text.ts';
import { setSetting } from '../../config/edit.ts';
import { redact } from '../../exec/secrets.ts';
import { makeTag } from '../../lanes/tags.ts';
import { recordEntry } from '../../memory/decisions.ts';
import { isErrandId } from '../../memory/errands.ts';
import { stepsPath } from '../../memory/paths.ts';
import { putCards, setCardStatus, tickCard } from '../../memory/steps-edit.ts';
import { IN_STATE, namesWeaknesses } from '../../policy/audits.ts';
import { hasAnyTeam } from '../../policy/council/members.ts';
import { decisionsIn, readCards, sideEffectsOf, unsetOf } from '../../policy/errands/proposal.ts';
import { cardInAnyCase, roleOf } from '../../policy/files.ts';
import { wholeReport } from '../../policy/reports.ts';
import { record } from '../journal.ts';
import { currentWork, type Done, notice, type Task } from '../task.ts';

export async function fileReport(task: Task): Done {
  const { project, step } = task;
  const work = currentWork(task);
  const { job, card, errand, config } = work;
  const [report] = job.unfiled;
  if (!report) return undefined;
  const { title, verdicts } = roleOf(config, report.role);
  const text = wholeReport(report);
  const isPrivate = namesWeaknesses(work, report);
  const entry = recordEntry(project, {
    kind: 'report',
    title: `${title}: ${redact(card.title)}`,
    step: errand && errand.kind !== 'release' ? errand.about : step,
    ...(isPrivate ? { text: IN_STATE } : { summary: `(${verdicts[report.verdict]}) ${report.summary}`, text }),
    at: report.at,
  });
  const said = {
    role: report.role,
    report: text,
    request: errand?.kind === 'ask' && !errand.by ? errand.text : undefined,
  };
  record(project, {
    type: 'report',
    step,
    ...said,
    text: `${title}'s report is ${entry}${isPrivate ? ', in STATE.yaml' : ''}.`,
  });
  return { type: 'report-filed', entry };
}

export async function closeErrand(task: Task): Done {
  const { project, step } = task;
  if (!isErrandId(step)) {
    editFile(stepsPath(project), (text) => tickCard(text, step));
    notice(task, `${step} asked only for a report, and is done.`);
  }
  return { type: 'errand-closed' };
}

export async function adoptPlan(task: Task): Done {
  const { project } = task;
  const { errand, plan, config } = currentWork(task);
  const proposal = errand?.proposal && { ...errand.proposal, ...unsetOf(config, errand.proposal) };
  if (!proposal) return undefined;
  const { cards } = readCards(plan, proposal.cards);
  const decisions = decisionsIn(proposal.decisions);
  // The cards come last, so that none can open without its gates and decisions.
  if (proposal.setup) setSetting(project.memoryDir, ['setup'], proposal.setup);
  if (proposal.gates.length > 0) setSetting(project.memoryDir, ['gates'], proposal.gates);
  for (const decision of decisions) recordEntry(project, { kind: 'decision', ...decision, at: errand.at });
  const changed = cards.filter(({ id, digest }) => cardInAnyCase(plan, id)?.digest !== digest);
  editFile(stepsPath(project), (text) =>
    proposal.drops.reduce((edited, id) => setCardStatus(edited, id, 'skipped'), putCards(text, changed)),
  );
  const ids = cards.map(({ id }) => id);
  const news = [
    `The plan now has ${listOf(ids, 12) || 'no new card'}.`,
    ...sideEffectsOf(proposal),
    ...(decisions.length > 0 ? [`Records ${plural(decisions.length, 'decision')}.`] : []),
  ];
  notice(task, news.join(' '));
  return { type: 'plan-adopted' };
}

export async function adoptTopics(task: Task): Done {
  const { errand, config } = currentWork(task);
  if (!errand) return undefined;
  setSetting(task.project.memoryDir, ['debate'], errand.topics);
  notice(task, `The setting \`debate\` now has ${plural(errand.topics.length, 'topic')}.`);
  if (!hasAnyTeam(config))
    notice(task, 'No council meets until a role has a `team` under `models` in .pitwall/config.yaml.');
  return { type: 'errand-closed' };
}

export async function tag(task: Task): Done {
  const { errand, job } = currentWork(task);
  if (!errand) return undefined;
  await makeTag(task.project, errand.text, job.base, errand.reports.at(-1)?.text ?? '');
  notice(task, `Tagged ${shortHash(job.base)} as ${errand.text}. Nothing was pushed.`);
  return { type: 'errand-closed' };
}
