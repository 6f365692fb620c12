import { formatDuration } from '../../base/text.ts';
import { cardOf, titleOf } from '../../policy/context.ts';
import { isGreen } from '../../policy/gates/results.ts';
import { holds } from '../../policy/questions/table.ts';
import type { JournalEntry } from '../../project/journal.ts';
import type { ProjectReport } from '../gather.ts';
import { type Html, html, percent } from '../html.ts';
import { stepAnchor } from './steps.ts';
import { roleHue } from './style.ts';

interface Bar extends Period {
  type: JournalEntry['type'];
  step: string;
  /** Its classes in the style sheet. */
  look: string;
  text: string;
}

const TICKS = [0, 0.25, 0.5, 0.75, 1];
const MINUTE = 60_000;

export function timeline(report: ProjectReport): Html {
  const bars = report.entries.flatMap((entry) => barOf(report, entry) ?? []);
  if (bars.length === 0) return undefined;
  const whole = spanOf(bars);
  const busy = bars.filter(({ type }) => type !== 'question-closed');
  const scale = timeScale(whole, busy);
  const rows = new Map<string, Bar[]>();
  for (const bar of bars) rows.set(bar.step, [...(rows.get(bar.step) ?? []), bar]);
  const breaks = scale.breaks.map((gap) =>
    draw(scale, { ...gap, look: 'break', text: `Nothing ran for ${formatDuration(gap.to - gap.from)}.` }),
  );
  const track = (own: Bar[]) => html`<div class="track">${breaks}${own.map((bar) => draw(scale, bar))}</div>`;
  const ticks = TICKS.map(
    (place) => html`<span style="left:${percent(place)}">${clock(scale.timeAt(place), whole)}</span>`,
  );
  return html`<div class="panel">
    <div class="timeline">
      ${[...rows].map(([step, own]) => html`${label(report, step)}<div>${tracksOf(own).map(track)}</div>`)}
      <span></span><div class="axis">${ticks}</div>
    </div>
    ${legend(report, breaks.length > 0)}
  </div>`;
}

const spanOf = (periods: Period[]): Period => ({
  from: periods.reduce((first, { from }) => Math.min(first, from), Number.POSITIVE_INFINITY),
  to: periods.reduce((last, { to }) => Math.max(last, to), 0),
});

function barOf(report: ProjectReport, entry: JournalEntry): Bar | undefined {
  const { type, at, step = '', text } = entry;
  const bar = (ms: number, look: string, words = text) => ({ type, step, from: at - ms, to: at, look, text: words });
  if (entry.type === 'run-ended')
    return bar(entry.ms, `run ${roleHue(report, entry.role)}${entry.verdict === 'pass' ? '' : ' unpassed'}`);
  if (entry.type === 'gate') return bar(entry.result.ms, isGreen(entry.result) ? 'gate' : 'gate red');
  if (entry.type === 'landed') return bar(0, 'landing');
  if (entry.type !== 'question-closed' || !holds(entry)) return undefined;
  return bar(entry.waitedMs, 'wait', `${entry.id} waited for ${formatDuration(entry.waitedMs)}.`);
}

/** Runs that went side by side are drawn one below the other. */
function tracksOf(bars: Bar[]): Bar[][] {
  const isRun = ({ type }: Bar) => type === 'run-ended';
  const tracks: Bar[][] = [];
  for (const run of bars.filter(isRun).sort((a, b) => a.from - b.from)) {
    const free = tracks.find((track) => (track.at(-1)?.to ?? 0) <= run.from);
    if (free) free.push(run);
    else tracks.push([run]);
  }
  const [first = [], ...others] = tracks;
  return [[...first, ...bars.filter((bar) => !isRun(bar))], ...others];
}

function draw({ place }: TimeScale, { from, to, look, text }: Omit<Bar, 'type' | 'step'>): Html {
  const box = `left:${percent(place(from))};width:${percent(place(to) - place(from))}`;
  return html`<i class="${look}" style="${box}" role="img" title="${text}"></i>`;
}

function label({ files, steps }: ProjectReport, step: string): Html {
  const at = steps.findIndex(({ card }) => card.id === step);
  const words = html`<b>${step}</b> ${cardOf(files.plan, step)?.title}`;
  if (at < 0) return html`<span class="name">${words}</span>`;
  return html`<a class="name" href="#${stepAnchor(at)}">${words}</a>`;
}

function clock(at: number, { from, to }: Period): string {
  const date = new Date(at);
  const day = new Date(from).toDateString() === new Date(to).toDateString() ? '' : date.toDateString().slice(4, 11);
  return day + date.toTimeString().slice(0, to - from < 20 * MINUTE ? 8 : 5);
}

function legend(report: ProjectReport, hasBreaks: boolean): Html {
  const roles = [...report.tally.by.role.keys()];
  const keys = [
    ...roles.map((role) => [`run ${roleHue(report, role)}`, titleOf(report.files.config, role)]),
    ['run unpassed', 'Did not pass'],
    ['gate', 'Green gate'],
    ['gate red', 'Red gate'],
    ['wait', 'Open question'],
    ['landing', 'Landed'],
    ...(hasBreaks ? [['break', 'Idle, drawn short']] : []),
  ];
  return html`<p class="legend">${keys.map(([look, words]) => html`<span><i class="${look}"></i>${words}</span>`)}</p>`;
}

interface Period {
  from: number;
  to: number;
}

type TimeScale = ReturnType<typeof timeScale>;

const LONGEST_GAP = 0.05;
const LEAST_BREAK_MS = 60_000;
const ALL_BREAKS = 0.25;

/** An axis on which a night without work does not squeeze the work out of sight. */
export function timeScale(whole: Period, busy: Period[]) {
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
    /** Where a time lies, from 0 to 1. */
    place: (at: number) => convert(at, 'at', 'x') / width,
    timeAt: (place: number) => convert(place * width, 'x', 'at'),
    /** The gaps that are drawn shorter than they were. */
    breaks,
  };
}

const lengthOf = (periods: Period[]): number => periods.reduce((ms, { from, to }) => ms + to - from, 0);
