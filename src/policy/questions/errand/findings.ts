import { assign } from '../../../base/data.ts';
import { listOf } from '../../../base/text.ts';
import { cardOf, errandOf, errandOfKind, type ProjectState, type Situation } from '../../context.ts';
import { forget } from '../../jobs/ending.ts';
import { cardsFromFindings } from '../../orders/new-cards.ts';
import { isRejection, wholeReport } from '../../runs/reports.ts';
import type { Report } from '../../state/errand.ts';
import type { State } from '../../state/state.ts';
import type { Option, QuestionKind } from '../kind.ts';

export const MAKE_CARDS: Option<unknown> = {
  label: 'Make cards of the findings; a note such as "1 3" picks some',
  apply(situation, { note, outcome }) {
    const { state, plan, step } = situation;
    const report = objectionIn(state, step);
    if (!report) return;
    const cards = cardsFromFindings(situation, report.findings, note, report.saved);
    const ids = cards.map(({ id }) => id);
    assign(outcome, { cards, covers: listOf(ids, 20) });
    report.heard = true;
    // What stood in a release's way is now work to be done first.
    if (errandOfKind(state, step, 'release')) forget(state, step);
    // A card that asks for an audit is audited again once its findings are mended.
    if (cardOf(plan, step) && isRejection(situation, report)) {
      outcome.waits = { id: step, needed: ids };
      forget(state, step);
    }
  },
};

export const findingsQuestion: QuestionKind<'findings', 'cards' | 'dismiss'> = {
  name: 'findings',
  fields: {},
  title: '{role} has findings',
  holds: 'job-not-lane',
  options: { cards: MAKE_CARDS, dismiss: { label: 'Keep the report and add no card', apply: overruleObjection } },
  // It may quote an audit.
  record: () => undefined,
  document: objectionText,
};

/** The first report of an errand whose findings the user has yet to hear. */
export const objectionIn = (state: State, id: string): Report | undefined =>
  errandOf(state, id)?.reports.find(({ findings, heard }) => findings.length > 0 && !heard);

export function objectionText({ state }: ProjectState, { step }: { step: string }): string | undefined {
  const report = objectionIn(state, step);
  return report && wholeReport(report);
}

export function overruleObjection({ state, step }: Situation): void {
  const report = objectionIn(state, step);
  if (report) report.heard = true;
}
