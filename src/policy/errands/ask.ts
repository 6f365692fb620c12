// A specialist's report: on the user's question, on a worker's side task, or on a card that asks for nothing else.

import { oneLine, plural, The, the } from '../../base/text.ts';
import { MAIN } from '../../config/models.ts';
import type { Config } from '../../config/types.ts';
import { bullets, fenced, section } from '../../memory/markdown/write.ts';
import type { Card } from '../../memory/plan.ts';
import { cardOf, type ErrandContext, findRole, isLanding, jobOf, roleOf, titleOf } from '../context.ts';
import { apply, type EffectOf, wait } from '../decision.ts';
import { asking } from '../questions/ask.ts';
import { findingsQuestion } from '../questions/errand/findings.ts';
import { castFor } from '../runs/cast.ts';
import { describeFinding, isRejection, namesWeaknesses, UNDER_AUDITS } from '../runs/reports.ts';
import { asksOnlyForReport, isJudge } from '../stages/profile.ts';
import { onRevise } from '../stages/verdict.ts';
import type { Report } from '../state/errand.ts';
import type { Errand, ErrandKind } from './kind.ts';
import { launchPart, onReport, partFor } from './parts.ts';

export const askErrand: ErrandKind<'ask'> = {
  name: 'ask',
  words: { doing: 'Consulting', result: 'Report' },
  fields: {},
  others: 'beside',
  parts: (config, { role }) => [partFor(config, findRole({ config }, role ?? MAIN))],
  next(context) {
    const { step, errand, card, plan, state, config } = context;
    const [report] = errand.reports;
    if (card && asksForSomethingElse(config, card, errand))
      return apply({ type: 'closed' }, `${step} now asks for something else, so it opens again.`);
    if (!report) return launchPart(context, 'looks into it');
    const title = titleOf(config, report.role);
    const about = errand.about && cardOf(plan, errand.about);
    if (isLanding(jobOf(state, errand.about))) return wait(`${step} waits for ${errand.about} to land.`);
    // A step that is still to be built takes the findings up itself.
    if (report.findings.length === 0 || report.heard || (about && about.status === 'open')) {
      const place = namesWeaknesses(context, report) ? UNDER_AUDITS : `${report.saved} in DECISIONS.md`;
      const reason = `The report of ${the(title)} is ${place}.`;
      return { type: 'close', ...(card && endOfCard(context, report)), reason };
    }
    const verdict = context.roles.get(report.role)?.verdicts[report.verdict];
    const text = `${The(title)} answered "${verdict}", with ${plural(report.findings.length, 'finding')}: ${report.summary}`;
    return asking(findingsQuestion, { role: report.role, text }, 'Only you can add findings to the plan.');
  },
  onResult: onReport,
  onClosed: holdStepIfRejected,
  matter({ errand, subject, card, plan, state, config }, { diff }) {
    const about = errand.about && cardOf(plan, errand.about);
    const job = jobOf(state, errand.about);
    const facts = job?.facts.map(({ role, approach, observed, why }) => {
      return `- ${approach && `${titleOf(config, role)}: ${approach} → `}${why}${observed && `:\n${fenced(observed)}`}`;
    });
    return [
      section(card ? 'Card' : 'Request', fenced(card?.bareText ?? subject.text, 'markdown')),
      section('The step', about && fenced(about.text, 'markdown')),
      section(
        'What has been tried',
        ...(facts ?? []),
        bullets(job?.attempts[0].findings.map(describeFinding) ?? []),
        bullets(job?.notes.map((note) => `The user: ${oneLine(note)}`) ?? []),
      ),
      section('Its work so far, which is in your folder', diff),
    ];
  },
};

/** A rejected audit ticks nothing. */
function endOfCard(context: ErrandContext, report: Report): Pick<EffectOf<'close'>, 'changes' | 'news'> {
  const { step } = context;
  if (!isRejection(context, report))
    return { changes: { tick: step }, news: `${step} asked only for a report, and is done.` };
  const news = `${step} was rejected, and you added no card for that, so it is skipped.`;
  return { changes: { statuses: [{ id: step, status: 'skipped' }] }, news };
}

/** A judge's no holds a step in flight, whoever asked for it. */
function holdStepIfRejected(context: ErrandContext): void {
  const { errand, plan, state, config } = context;
  const [report] = errand.reports;
  const job = jobOf(state, errand.about);
  const card = job && cardOf(plan, job.id);
  if (!report || !card || job.kind !== 'step' || !isRejection(context, report)) return;
  const [attempt] = job.attempts;
  const own = { kind: job.kind, step: job.id, job, attempt, card, subject: card, roles: castFor(config, card) };
  const role = roleOf(own, report.role);
  if (!isJudge(role)) return;
  const judged = context.attempt.candidate.tree;
  onRevise({ ...context, ...own, errand: undefined }, { role, result: report, run: {}, judged });
  for (const run of attempt.runs) run.overtaken = true;
}

function asksForSomethingElse(config: Config, card: Card, { reports: [report], parts }: Errand): boolean {
  const isEdited = report?.card !== undefined && report.card !== card.digest;
  return isEdited || card.role?.name !== parts[0].role || !asksOnlyForReport(config, card);
}
