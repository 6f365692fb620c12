import { NOTHING, sum } from '../../metrics/totals.ts';
import { holds } from '../../policy/questions/table.ts';
import type { State } from '../state.ts';

/** What happened since the Human last looked, if anything did. */
export function awayNews({ awaySince: since, journal, files, now }: State) {
  if (since === undefined || !journal.caughtUp) return undefined;
  const landed = [...journal.landings].filter(([, { at }]) => at > since).map(([step]) => step);
  const totals = journal.runs.items.reduce(
    (all, { end }) => (end && end.at > since ? sum(all, end.totals) : all),
    NOTHING,
  );
  const open = files.state.questions.filter(holds);
  if (landed.length + totals.runs === 0 && !open.some(({ askedAt }) => askedAt > since)) return undefined;
  const waits = [...journal.waits, ...open.map(({ askedAt }) => ({ from: askedAt, to: now }))];
  return { since, landed, totals, questions: files.state.questions.length, waited: covered(waits, since) };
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
