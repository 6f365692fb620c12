// The way of an errand, worked out afresh from its state each time.

import { plural, The, the } from '../../base/text.ts';
import type { Errand } from '../../memory/errands.ts';
import type { Move } from '../actions.ts';
import { apply, asking } from '../actions.ts';
import { titleOf, type Work } from '../files.ts';
import { asksOnlyForReport } from '../profile.ts';
import { debateMove } from './debate.ts';
import { launchPart } from './launch-part.ts';
import { planMove } from './planning.ts';
import { releaseMove } from './releasing.ts';

export function errandMove(work: Work, errand: Errand): Move {
  if (errand.kind === 'plan') return planMove(work, errand);
  if (errand.kind === 'release') return releaseMove(work, errand);
  if (errand.kind === 'debate') return debateMove(work, errand);
  if (errand.kind === 'talk') return launchPart(work, errand, 'answers you');
  return consultMove(work, errand);
}

function consultMove(work: Work, errand: Errand): Move {
  const { job, card, config } = work;
  const [report] = errand.reports;
  const isEdited = report?.card !== undefined && report.card !== card.digest;
  if (card.line > 0 && (isEdited || card.role?.name !== errand.parts[0]?.role || !asksOnlyForReport(config, card)))
    return apply({ type: 'errand-closed' }, `${job.id} now asks for something else, so it opens again.`);
  if (!report) return launchPart(work, errand, 'looks into it');
  const title = titleOf(config, report.role);
  // A step that waits for the report takes its findings up itself.
  if (report.findings.length === 0 || report.heard || errand.about)
    return { type: 'close-errand', reason: `The report of ${the(title)} is ${report.saved} in DECISIONS.md.` };
  const verdict = config.roles.get(report.role)?.verdicts[report.verdict];
  const text = `${The(title)} answered "${verdict}", with ${plural(report.findings.length, 'finding')}: ${report.summary}`;
  return asking({ kind: 'findings', role: report.role, text }, 'Only you can add findings to the plan.');
}
