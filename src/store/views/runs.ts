import { formatDuration, formatTokens } from '../../base/format.ts';
import { widest, wrap } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { dim, joined } from '../../base/styled/style.ts';
import { type Column, table } from '../../base/styled/table.ts';
import { plural } from '../../base/text.ts';
import { costOf } from '../../metrics/totals.ts';
import { choose, chosenIndex, enter } from '../navigation.ts';
import { listPane, POINTER } from '../panes/list.ts';
import { inside, type Pane, type Size, stacked } from '../panes/pane.ts';
import { when } from '../parts/figures.ts';
import { noteLines, notesInBrief } from '../parts/run-notes.ts';
import { allRuns, roleTitle, runTitle, runTotals, shortName, slotOfRun, verdictText } from '../parts/runs.ts';
import type { RunRecord } from '../sources/history.ts';
import type { State } from '../state.ts';
import type { View } from './view.ts';

const SUMMARY_ROWS = 4;

export const runs: View = {
  name: 'runs',
  title: 'Runs',
  about: 'every run, newest first, with its role, model, verdict, time and cost.',
  opens: ['3', 'alt+a'],
  keys: [
    {
      keys: ['enter'],
      label: 'open',
      help: 'Open the run.',
      unless: (state) => allRuns(state).length === 0 && 'No worker has run yet.',
      run({ setState }, state) {
        const { items, selected } = listing(state);
        const run = items[selected];
        setState({ ...enter(state, 'worker'), run: run?.id, step: run?.step, station: undefined, filter: '' });
      },
    },
  ],

  layout(state, size) {
    const list = listing(state);
    const { head, row } = table(columnsOf(state, list.items), inside(size).width - POINTER);
    const { dropped } = state.history.runs;
    const aside = list.items.length > 0 && dim(`${dropped ? 'the last ' : ''}${plural(list.items.length, 'run')}`);
    const run = size.height >= 14 ? list.items[list.selected] : undefined;
    const summary = run && summaryPane(state, run, size);
    const pane = listPane(
      { ...size, height: size.height - (summary?.height ?? 0), id: 'runs', title: 'Runs', aside },
      {
        ...list,
        head: list.items.length ? [['  ', head]] : [],
        // The top row stands for the newest, whichever that becomes.
        select: ({ id }, index) => choose(state, 'runs', index ? id : ''),
        draw: (run) => [row(run)],
        empty: 'No worker has run yet. Press s to start.',
      },
    );
    return stacked(pane, summary);
  },
};

function summaryPane(state: State, run: RunRecord, size: Size): Pane {
  const rows = wrap(run.end ? inline(run.end.summary) : dim('It has given no result yet.'), inside(size).width);
  const notes = noteLines(state, run).flatMap((line) => wrap(line, inside(size).width));
  return {
    ...size,
    height: Math.min(SUMMARY_ROWS + notes.length, Math.floor(size.height / 2)),
    id: 'summary',
    title: joined([run.step, runTitle(state, run), slotOfRun(run)]),
    aside: dim(run.id),
    rows: [...rows.slice(0, SUMMARY_ROWS - 2), ...notes],
  };
}

function listing(state: State) {
  const items = allRuns(state).toReversed();
  return { items, selected: chosenIndex(state, 'runs', items, ({ id }) => id) };
}

function columnsOf(state: State, runs: RunRecord[]): Column<RunRecord>[] {
  const unknown = dim('?');
  const totals = (run: RunRecord) => runTotals(state, run);
  const newest = runs.slice(0, 100);
  const sized = (title: string, most: number, cell: Column<RunRecord>['cell']) => ({
    title,
    cell,
    width: Math.min(most, widest([title, ...[...newest, ...runs.slice(-1)].map(cell)])),
  });
  const step = sized('Step', 10, (run) => run.step);
  const wide = state.size.width >= 146;
  return [
    { ...sized('Start', 12, (run) => dim(when(run.startedAt, state.now))), from: 66 + step.width },
    step,
    state.size.width < 100
      ? sized('Role', 10, (run) => roleTitle(state, run.role))
      : sized('Role', 20, (run) => runTitle(state, run)),
    wide
      ? sized('Model', 30, slotOfRun)
      : {
          title: 'Model',
          width: 8,
          grows: true,
          cell: (run) => (state.size.width < 110 ? shortName(run.slot) : slotOfRun(run)),
        },
    { title: 'Verdict', width: 19, cell: (run) => verdictText(state, run) },
    ...(newest.some(({ breaches, artifacts }) => breaches ?? artifacts)
      ? [{ ...sized('Notes', 20, notesInBrief), from: 100 }]
      : []),
    {
      title: 'Time',
      width: state.size.width < 90 ? 7 : 10,
      right: true,
      cell: (run) => (totals(run).runs ? formatDuration(totals(run).ms) : unknown),
    },
    {
      title: 'Tokens',
      width: 6,
      right: true,
      from: 90,
      cell: (run) => (totals(run).tokens === undefined ? unknown : formatTokens(totals(run).tokens ?? 0)),
    },
    { title: 'Cost', width: 6, right: true, cell: (run) => costOf(totals(run), '') || unknown },
    { title: 'Summary', width: 0, grows: true, from: 140, cell: (run) => dim(run.end?.summary) },
  ];
}
