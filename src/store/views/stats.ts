import { formatDuration } from '../../base/format.ts';
import { fit, type Line, spacedOut, widest } from '../../base/styled/lines.ts';
import { bold, dim, joined, type Style, spaces, styled, type Text } from '../../base/styled/style.ts';
import { plural } from '../../base/text.ts';
import { GROUPINGS, type Row, rowsBy } from '../../metrics/groups.ts';
import { MEASURES, type Measure } from '../../metrics/measures.ts';
import { costOf, type Totals } from '../../metrics/totals.ts';
import { command } from '../command.ts';
import type { Key } from '../keys/key.ts';
import { choose } from '../navigation.ts';
import { pagePane } from '../panes/page.ts';
import { inside } from '../panes/pane.ts';
import { tokensOf } from '../parts/figures.ts';
import type { State } from '../state.ts';
import type { View } from './view.ts';

type Column = Measure & { style: Style };
type Group = [title: string, rows: Row[]];

const COLUMNS: Column[] = [
  { ...MEASURES.time, style: 'accent' },
  { ...MEASURES.tokens, style: 'special' },
  { ...MEASURES.cost, style: 'good' },
  { ...MEASURES.retries, style: 'warn' },
];

const MOST_STEPS = 200;
const LEAST_FIGURE = 6;

const sortBy =
  (by: number): Key['run'] =>
  ({ setState }, state) =>
    setState(choose(state, 'stats', COLUMNS.at((COLUMNS.indexOf(orderOf(state)) + by) % COLUMNS.length)?.title ?? ''));

export const stats: View = {
  name: 'stats',
  title: 'Stats',
  about: 'time, tokens, cost and retries by role, model, profile and step.',
  opens: ['7'],
  keys: [
    { keys: ['left', 'h'], help: 'Sort by the measure before.', run: sortBy(-1) },
    { keys: ['right', 'l'], label: 'sort', help: 'Sort by the next measure.', run: sortBy(1) },
    {
      keys: ['o'],
      label: 'report',
      help: 'Write the report and open it in the browser.',
      run: (dashboard) => command(dashboard, 'report', '--open'),
    },
  ],

  layout(state, size) {
    const { totals } = state.history;
    const frame = { ...size, id: 'stats', title: 'Stats' };
    if (totals.runs === 0)
      return pagePane(state, frame, { lines: [dim('No run has finished yet. Press s to start.')] });
    const order = orderOf(state);
    const groups = GROUPINGS.map((grouping): Group => {
      const [title, rows] = [`By ${grouping}`, rowsBy(grouping, state.history, state.files)];
      const sorted = rows.sort((a, b) => (order.of(b.totals) ?? 0) - (order.of(a.totals) ?? 0));
      return [sorted.length > MOST_STEPS ? `${title}, the top ${MOST_STEPS}` : title, sorted.slice(0, MOST_STEPS)];
    });
    const { width } = inside(size);
    const names =
      Math.min(Math.floor(width / 4), widest(groups.flatMap(([, rows]) => rows.map(({ label }) => label)))) + 4;
    const cell = Math.floor((width - names) / COLUMNS.length);
    const head = [spaces(names), COLUMNS.map((measure) => fit(headingOf(measure, order), cell))];
    const lines = spacedOut(groups.map((group) => groupLines(group, names, cell)));
    const aside = dim(
      joined([plural(totals.runs, 'run'), formatDuration(totals.ms), tokensOf(totals), costOf(totals)]),
    );
    return pagePane(state, { ...frame, aside }, { head: [head], lines });
  },
};

const orderOf = ({ chosen }: State): Column =>
  COLUMNS.find(({ title }) => title === chosen.stats) ?? (COLUMNS[0] as Column);

function headingOf(measure: Column, order: Column): Text {
  const title = measure.title.padStart(LEAST_FIGURE);
  return measure === order ? bold(`${title} ↓`) : dim(title);
}

function groupLines([title, rows]: Group, names: number, width: number): Line[] {
  const cells = COLUMNS.map((measure) => {
    const most = Math.max(...rows.map(({ totals }) => measure.of(totals) ?? 0));
    const figures = Math.max(
      ...rows.map(({ totals }) => (measure.of(totals) ? measure.text(totals).length : 0)),
      LEAST_FIGURE,
    );
    return (totals: Totals): Text => {
      const value = measure.of(totals);
      if (value === undefined) return fit(dim('unknown'), width);
      const length = value && Math.max(1, Math.round((value / most) * (width - figures - 3)));
      const text = measure.text(totals).padStart(figures);
      return fit([value ? text : dim(text), ' ', styled(measure.style, '━'.repeat(length))], width);
    };
  });
  return [
    bold(title),
    ...rows.map(({ label, totals }) => ['  ', fit(label, names - 4), '  ', cells.map((cell) => cell(totals))]),
  ];
}
