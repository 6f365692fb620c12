// A specialist's report: on the Human's question, on a worker's side task, or on a card that asks for nothing else.

import { oneLine, plural, The, the } from '../../base/text.ts';
import { MAIN } from '../../config/models.ts';
import type { Config } from '../../config/types.ts';
import { bullets, fenced, section } from '../../memory/markdown/write.ts';
import type { Card } from '../../memory/plan.ts';
import { cardOf, findRole, jobOf, titleOf } from '../context.ts';
import { apply } from '../decision.ts';
import { asking } from '../questions/ask.ts';
import { findingsQuestion } from '../questions/errand/findings.ts';
import { describeFinding } from '../runs/reports.ts';
import { asksOnlyForReport } from '../stages/profile.ts';
import type { Errand, ErrandKind } from './kind.ts';
import { launchPart, onReport, partFor } from './parts.ts';

export const askErrand: ErrandKind<'ask'> = {
  name: 'ask',
  words: { doing: 'Consulting', result: 'Report' },
  fields: {},
  others: 'beside',
  parts: (config, { role }) => [partFor(config, findRole({ config }, role ?? MAIN))],
  next(context) {
    const { step, errand, card, config } = context;
    const [report] = errand.reports;
    if (card && asksForSomethingElse(config, card, errand))
      return apply({ type: 'closed' }, `${step} now asks for something else, so it opens again.`);
    if (!report) return launchPart(context, 'looks into it');
    const title = titleOf(config, report.role);
    // A step that waits for the report takes its findings up itself.
    if (report.findings.length === 0 || report.heard || errand.about) {
      const done = card && { changes: { tick: step }, news: `${step} asked only for a report, and is done.` };
      return { type: 'close', ...done, reason: `The report of ${the(title)} is ${report.saved} in DECISIONS.md.` };
    }
    const verdict = context.roles.get(report.role)?.verdicts[report.verdict];
    const text = `${The(title)} answered "${verdict}", with ${plural(report.findings.length, 'finding')}: ${report.summary}`;
    return asking(findingsQuestion, { role: report.role, text }, 'Only you can add findings to the plan.');
  },
  onResult: onReport,
  matter({ errand, subject, card, plan, state, config }, { diff }) {
    const about = errand.about && cardOf(plan, errand.about);
    const job = jobOf(state, errand.about);
    const facts = job?.facts.map(({ role, approach, observed, why }) => {
      return `- ${approach && `${titleOf(config, role)}: ${approach} → `}${why}${observed && `:\n${fenced(observed)}`}`;
    });
    return [
      section(card ? 'Card' : 'Request', fenced(subject.text, 'markdown')),
      section('The step', about && fenced(about.text, 'markdown')),
      section(
        'What has been tried',
        ...(facts ?? []),
        bullets(job?.attempts[0].findings.map(describeFinding) ?? []),
        bullets(job?.notes.map((note) => `The Human: ${oneLine(note)}`) ?? []),
      ),
      section('Its work so far, which is in your folder', diff),
    ];
  },
};

function asksForSomethingElse(config: Config, card: Card, { reports: [report], parts }: Errand): boolean {
  const isEdited = report?.card !== undefined && report.card !== card.digest;
  return isEdited || card.role?.name !== parts[0].role || !asksOnlyForReport(config, card);
}
