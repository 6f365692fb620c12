import { formatDuration } from '../../base/format.ts';
import { lastCall } from '../../base/last-call.ts';
import type { Line } from '../../base/styled/lines.ts';
import { inline, markdownLines } from '../../base/styled/markdown.ts';
import { accent, bold, dim } from '../../base/styled/style.ts';
import { oneLine } from '../../base/text.ts';
import { readCards } from '../../policy/errands/proposal.ts';
import { isGreen } from '../../policy/gates.ts';
import type { State } from '../state.ts';
import { gateResults } from './loop.ts';
import { MARK } from './marks.ts';
import { roleTitle } from './runs.ts';
import type { Subject } from './selection.ts';

const MOST_REQUEST = 400;

const cardsOf = lastCall(readCards);

const TITLES = { plan: 'Planning', ask: 'Consulting', talk: 'Talking', debate: 'Finding topics', release: undefined };

export const errandTitle = ({ errand }: Subject): string | undefined =>
  errand?.by ? `A side task for ${errand.about}` : errand && TITLES[errand.kind];

/** What an errand has in place of a card's items: the request, what has been settled, and what it has come to. */
export function errandSections(state: State, { errand, job }: Subject): Line[][] {
  if (!errand) return [];
  const { kind, text, answers, proposal, sentBack, reports } = errand;
  const cards = proposal ? cardsOf(state.files.plan, proposal.cards).cards : [];
  const notes = reports.find(({ duty }) => duty === 'notes');
  return [
    kind === 'release' ? [] : [inline(oneLine(text.slice(0, 2 * MOST_REQUEST), MOST_REQUEST))],
    cards.map(({ id, title }) => ({ lead: [sentBack ? MARK.sentBack : MARK.todo, ' ', dim(id), '  '], body: title })),
    errand.topics.map((topic) => ({ lead: [MARK.todo, ' '], body: inline(topic) })),
    answers.map(({ question, answer }) => ({
      lead: [MARK.passed, ' '],
      body: [dim(inline(question)), ' ', inline(oneLine(answer, 600))],
    })),
    [
      ...gateResults(job).map((gate) => ({
        lead: [isGreen(gate) ? MARK.passed : MARK.failed, ' '],
        body: accent(gate.command),
        end: dim(formatDuration(gate.ms)),
      })),
      ...reports
        .filter((report) => report !== notes)
        .map(({ role, summary, findings }) => ({
          lead: [findings.length > 0 ? MARK.failed : MARK.passed, ' '],
          body: [bold(`${roleTitle(state, role)}: `), inline(summary)],
        })),
      ...(job?.notes ?? []).map((note) => ({
        lead: [MARK.todo, ' '],
        body: [bold('Your note: '), oneLine(note, 600)],
      })),
    ],
    notes ? markdownLines(notes.text) : [],
  ];
}
