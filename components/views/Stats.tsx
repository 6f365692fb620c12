import { Box, Text } from 'ink';
import { fit, type Line, spacedOut, widest } from '../../src/base/styled/lines.ts';
import { bold, dim, joined, type Style, type Styled, spokenAs, styled } from '../../src/base/styled/style.ts';
import { formatDuration, plural } from '../../src/base/text.ts';
import { GROUPINGS, MEASURES, type Measure, type Row, rowsBy } from '../../src/metrics/groups.ts';
import { costOf, type Totals } from '../../src/metrics/totals.ts';
import { runCommand } from '../../src/store/actions/run-command.ts';
import type { StoreState } from '../../src/store/dashboard.ts';
import { sets } from '../../src/store/keymap/key.ts';
import { choose } from '../../src/store/slices/navigation.ts';
import { useDashboard, useKeyFor } from '../hooks/index.ts';
import { ScrollText, tokenCount, useInside } from '../ui/index.ts';
import type { View } from './view.ts';

const COLUMNS = [
  { ...MEASURES.time, style: 'accent' },
  { ...MEASURES.tokens, style: 'special' },
  { ...MEASURES.cost, style: 'good' },
  { ...MEASURES.retries, style: 'warn' },
] as const satisfies (Measure & { style: Style })[];

const MOST_STEPS = 200;
const LEAST_FIGURE = 6;

const sortColumn = ({ chosen }: StoreState) => COLUMNS.find(({ title }) => title === chosen.stats) ?? COLUMNS[0];

const sortBy = (by: number) =>
  sets((state) =>
    choose('stats', COLUMNS.at((COLUMNS.indexOf(sortColumn(state)) + by) % COLUMNS.length)?.title)(state),
  );

export const stats: View = {
  name: 'stats',
  title: 'Stats',
  about: 'time, tokens, cost and retries by role, model, profile and step.',
  opens: ['7'],
  keys: [
    { action: 'left', keys: ['left', 'h'], help: 'Sort by the measure before.', run: sortBy(-1) },
    { action: 'right', keys: ['right', 'l'], label: 'sort', help: 'Sort by the next measure.', run: sortBy(1) },
    {
      action: 'report',
      keys: ['o'],
      label: 'report',
      help: 'Write the report and open it in the browser.',
      run: (dashboard) =>
        runCommand(dashboard, 'report --open', (api, project) => api.writeReport(project, { open: true })),
    },
  ],
  Component: Stats,
};

function Stats() {
  const { width } = useInside();
  const journal = useDashboard((state) => state.journal);
  const files = useDashboard((state) => state.files);
  const order = useDashboard(sortColumn);
  const startKey = useKeyFor('start');
  const { totals } = journal;
  if (totals.runs === 0)
    return (
      <ScrollText name="stats" title="Stats" lines={[dim(`No run has finished yet. Press ${startKey} to start.`)]} />
    );

  const groups = GROUPINGS.map((grouping) => {
    const rows = rowsBy(grouping, journal, files).sort((a, b) => (order.of(b.totals) ?? 0) - (order.of(a.totals) ?? 0));
    const title = `By ${grouping}${rows.length > MOST_STEPS ? `, the top ${MOST_STEPS}` : ''}`;
    return { title, rows: rows.slice(0, MOST_STEPS) };
  });
  const labels = groups.flatMap(({ rows }) => rows.map(({ label }) => label));
  const labelWidth = Math.min(Math.floor(width / 4), widest(labels));
  const cellWidth = Math.floor((width - labelWidth - 4) / COLUMNS.length);
  return (
    <ScrollText
      name="stats"
      title="Stats"
      autoFocus
      aside={dim(
        joined([plural(totals.runs, 'finished run'), formatDuration(totals.ms), tokenCount(totals), costOf(totals)]),
      )}
      lines={spacedOut(groups.map(({ title, rows }) => [bold(title), ...barLines(rows, labelWidth, cellWidth)]))}
      head={
        <Box paddingLeft={labelWidth + 4} aria-label={`Sorted by ${order.title}`}>
          {COLUMNS.map((column) => (
            <Text key={column.title} bold={column === order} dimColor={column !== order} wrap="truncate">
              {`${column.title.padStart(LEAST_FIGURE)}${column === order ? ' ↓' : ''}`.padEnd(cellWidth)}
            </Text>
          ))}
        </Box>
      }
    />
  );
}

function barLines(rows: Row[], labelWidth: number, width: number): Line[] {
  const cells = COLUMNS.map((measure) => {
    const most = Math.max(...rows.map(({ totals }) => measure.of(totals) ?? 0));
    const known = rows.filter(({ totals }) => measure.of(totals));
    const figures = Math.max(LEAST_FIGURE, ...known.map(({ totals }) => measure.text(totals).length));
    return (totals: Totals): Styled => {
      const value = measure.of(totals);
      const text = value === undefined ? 'unknown' : measure.text(totals).padStart(figures);
      const length = value ? Math.max(1, Math.round((value / most) * (width - figures - 3))) : 0;
      const bar = fit([value ? text : dim(text), ' ', styled(measure.style, '━'.repeat(length))], width);
      return spokenAs(`${measure.title} ${text}. `, bar);
    };
  });
  return rows.map(({ label, totals }) => ['  ', fit(label, labelWidth), '  ', cells.map((cell) => cell(totals))]);
}
