import { formatDuration } from '../../base/format.ts';
import { wrap } from '../../base/styled/lines.ts';
import { bold, dim, joined } from '../../base/styled/style.ts';
import { listOf, plural } from '../../base/text.ts';
import { costOf, NOTHING, sum } from '../../metrics/totals.ts';
import { holds } from '../../policy/questions.ts';
import { type Pane, snug, widthInside } from '../panes/pane.ts';
import type { State } from '../state.ts';
import { tokensOf, when } from './figures.ts';
import { MARK } from './marks.ts';

/** What happened since the Human last looked, if anything did. */
export function awayOf({ awaySince: since, history, files, now }: State) {
  if (since === undefined || !history.caughtUp) return undefined;
  const landed = [...history.landings].filter(([, { at }]) => at > since).map(([step]) => step);
  const totals = history.runs.items.reduce(
    (all, { end }) => (end && end.at > since ? sum(all, end.totals) : all),
    NOTHING,
  );
  const open = files.state.questions.filter(holds);
  if (landed.length + totals.runs === 0 && !open.some(({ askedAt }) => askedAt > since)) return undefined;
  const waits = [...history.waits.items, ...open.map(({ askedAt }) => ({ from: askedAt, to: now }))];
  return { since, landed, totals, questions: files.state.questions.length, waited: covered(waits, since) };
}

export function awayPane(state: State, width: number): Pane | undefined {
  const away = awayOf(state);
  if (!away) return undefined;
  const { since, landed, totals, questions, waited } = away;
  const news = [
    landed.length
      ? [MARK.passed, ' ', bold(`${plural(landed.length, 'step')} landed`), `: ${listOf(landed, 6)}`]
      : 'No step landed',
    questions ? [MARK.waiting, ' ', bold(`${plural(questions, 'question')} for you`)] : 'nothing waits for you',
  ];
  const costs = [
    plural(totals.runs, 'run'),
    costOf(totals),
    tokensOf(totals),
    waited >= 1000 && `${formatDuration(waited)} lost to waiting`,
  ];
  const room = widthInside(width);
  const rows = [joined(news), joined(costs)].flatMap((line) => wrap(line, room).slice(0, 2));
  const title = since ? `Since you last looked, ${when(since, state.now)}` : 'So far';
  return { id: 'away', title, tone: 'special', aside: dim('esc dismisses'), ...snug(rows, width) };
}

/** Waits may overlap, and a minute is lost only once. */
function covered(waits: { from: number; to: number }[], since: number): number {
  let total = 0;
  let upTo = since;
  for (const { from, to } of waits.toSorted((a, b) => a.from - b.from)) {
    total += Math.max(0, to - Math.max(from, upTo));
    upTo = Math.max(upTo, to);
  }
  return total;
}
