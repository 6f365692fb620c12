// What a card shows of the others at work on it: its council, its side tasks, and why each role is there.

import { fit, type Line, widest } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { bold, dim, joined, type Text, warn } from '../../base/styled/style.ts';
import { oneLine, The, the } from '../../base/text.ts';
import { type Council, type Member, SITTINGS } from '../../memory/council.ts';
import type { Job } from '../../memory/job.ts';
import { isPresent } from '../../policy/council/members.ts';
import type { State } from '../state.ts';
import { MARK, type Mark } from './marks.ts';
import { roleTitle, shortName } from './runs.ts';

export function councilLines(state: State, job?: Job): Line[] {
  const council = job?.council;
  if (!job || !council) return [];
  const { role, sitting, members } = council;
  const way = SITTINGS.map((each) => (each === sitting ? bold(each) : dim(each)));
  const names = Math.min(20, widest(members.map(({ slot }) => shortName(slot))));
  return [
    [bold(`${roleTitle(state, role)}'s council  `), joined(way, dim(' ▸ '))],
    ...members.map((member, at) => {
      const isAtWork = job.runs.some((run) => run.sitting && run.seat === at + 1);
      const mark = isAtWork ? 'live' : restingMark(council, member);
      return { lead: [MARK[mark], ' ', fit(shortName(member.slot), names), '  '], body: lastWordOf(member) };
    }),
  ];
}

function restingMark({ sitting }: Council, member: Member): Mark {
  if (!isPresent(member)) return 'failed';
  const contribution = member[sitting === 'combine' || sitting === 'over' ? 'critique' : sitting];
  return contribution ? 'passed' : 'todo';
}

function lastWordOf({ fault, critique, draft, vote }: Member): Text {
  if (fault) return warn(fault);
  if (critique) return [dim(`prefers ${critique.best}: `), inline(critique.why)];
  if (draft) return [dim('drafted: '), inline(oneLine(draft.result.summary, 300))];
  return vote && [dim(vote.debate ? 'voted to meet: ' : 'voted not to: '), inline(vote.why)];
}

/** The errands whose reports the step waits for. */
export const sideTaskLines = (state: State, step: string): Line[] =>
  state.status.errands
    .filter(({ about }) => about === step)
    .map(({ id, by, parts, text }) => {
      const who = `${by ? The(roleTitle(state, by)) : 'You'} asked ${the(roleTitle(state, parts[0]?.role ?? ''))}: `;
      return { lead: [MARK.live, ' '], body: [bold(who), inline(oneLine(text, 300))], end: dim(id) };
    });

export function routeLines(state: State, job?: Job): Line[] {
  if (!job?.route) return [];
  const { kind, reasons } = job.route;
  return [
    [bold('Route'), dim(`  for a task of the kind "${kind}"`)],
    ...reasons
      .toSorted((a, b) => Number(b.admitted) - Number(a.admitted))
      .map(({ role, admitted, why }) => ({
        lead: dim(admitted ? 'in   ' : 'out  '),
        body: [roleTitle(state, role), dim(`, as ${why}`)],
      })),
  ];
}
