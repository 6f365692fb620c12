// What the Human's answers to an errand's own questions do to a draft of the state.

import { UsageError } from '../../base/errors.ts';
import { assign } from '../../base/record.ts';
import { listOf } from '../../base/text.ts';
import type { Errand } from '../../memory/errands.ts';
import type { Question } from '../../memory/question.ts';
import { forget } from '../ending.ts';
import { union, type Work } from '../files.ts';
import type { Ruling } from '../ruling.ts';
import { cardsFromFindings } from './new-cards.ts';
import { approvePlan, onPlanningAnswer } from './planning.ts';
import { objection, overrule, startAgain } from './releasing.ts';

export type Consequence = Pick<Ruling, 'cards'> & { replaced?: string; said?: string };

export function onErrandAnswer(
  work: Work,
  errand: Errand,
  question: Question,
  option: string,
  note: string,
): Consequence {
  const { id, kind } = question;
  if (kind === 'planning') onPlanningAnswer(errand, question, option, note);
  else if (option === 'revise') {
    if (!note) throw new UsageError(`Say what is to change: pitwall answer ${id} revise "…"`);
    assign(errand, { sentBack: true, approved: [] });
    if (kind === 'release') sendNotesBack(work, errand);
  } else if (option === 'approve' && (kind === 'plan' || kind === 'design'))
    return { replaced: approvePlan(work, errand, kind) };
  else if (option === 'approve') errand.approved = union(errand.approved, [kind]);
  else if (option === 'cards') return makeCards(work, errand, note);
  else if ((kind === 'not-ready' || kind === 'service') && option === 'retry') startAgain(work, errand);
  else if (kind === 'not-ready' || kind === 'findings') overrule(work, errand, question);
  return {};
}

function sendNotesBack({ job }: Work, errand: Errand): void {
  const { role = '', text = '' } = errand.reports.pop() ?? {};
  job.briefs = [{ role, text, requirements: [] }];
}

function makeCards(work: Work, errand: Errand, note: string): Consequence {
  const report = objection(errand);
  if (!report) return {};
  const cards = cardsFromFindings(work, report.findings, note, report.saved);
  report.heard = true;
  // What stood in the release's way is now work to be done first.
  if (errand.kind === 'release') forget(work.state, errand.id);
  const ids = cards.map(({ id }) => id);
  return { cards, said: `: ${listOf(ids, 20)}` };
}
