export interface Period {
  from: number;
  to: number;
}

export interface TimeScale {
  /** Where a time lies, from 0 to 1. */
  place(at: number): number;
  timeAt(place: number): number;
  /** The gaps that are drawn shorter than they were. */
  breaks: Period[];
}

const LONGEST_GAP = 0.05;
const LEAST_BREAK_MS = 60_000;
const ALL_BREAKS = 0.25;

/** An axis on which a night without work does not squeeze the work out of sight. */
export function timeScale(whole: Period, busy: Period[]): TimeScale {
  const gaps: Period[] = [];
  let reached = whole.from;
  for (const { from, to } of [...busy.toSorted((a, b) => a.from - b.from), { from: whole.to, to: whole.to }]) {
    if (from > reached) gaps.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  const busyMs = Math.max(1, lengthOf([whole]) - lengthOf(gaps));
  const breaks = gaps.filter(({ from, to }) => to - from > Math.max(LEAST_BREAK_MS, busyMs * LONGEST_GAP));
  const drawnMs = busyMs * Math.min(LONGEST_GAP, ALL_BREAKS / breaks.length);

  // Between two knots, time and place go in step.
  const knots = [{ at: whole.from, x: 0 }];
  const goTo = (at: number, length?: number) => {
    const last = knots.at(-1) ?? { at, x: 0 };
    knots.push({ at, x: last.x + (length ?? at - last.at) });
  };
  for (const { from, to } of breaks) {
    goTo(from);
    goTo(to, drawnMs);
  }
  goTo(whole.to);
  const width = knots.at(-1)?.x || 1;
  const convert = (value: number, from: 'at' | 'x', to: 'at' | 'x') => {
    const next = knots.findIndex((knot) => knot[from] >= value);
    const [a, b] = [knots[next - 1], knots.at(next)];
    return a && b ? a[to] + ((b[to] - a[to]) * (value - a[from])) / (b[from] - a[from]) : (b?.[to] ?? 0);
  };
  return {
    place: (at) => convert(at, 'at', 'x') / width,
    timeAt: (place) => convert(place * width, 'x', 'at'),
    breaks,
  };
}

const lengthOf = (periods: Period[]): number => periods.reduce((ms, { from, to }) => ms + to - from, 0);
