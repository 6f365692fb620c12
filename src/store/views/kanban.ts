import { formatDuration } from '../../base/format.ts';
import { type Line, measure, partsOf, wrap } from '../../base/styled/lines.ts';
import { bold, dim, joined, type Text } from '../../base/styled/style.ts';
import { costOf } from '../../metrics/totals.ts';
import { workOf } from '../../policy/files.ts';
import { profileOf, repairerOf } from '../../policy/profile.ts';
import type { StepStatus } from '../../policy/status.ts';
import type { Key } from '../keys/key.ts';
import { DIFF_KEY, EDIT_KEY, REJECT_KEY } from '../keys/step-keys.ts';
import { listPane, POINTER } from '../panes/list.ts';
import { beside, inside, type Pane, type Size, shareOf } from '../panes/pane.ts';
import { stepMark } from '../parts/marks.ts';
import { liveRunsOf, roleTitle, spent } from '../parts/runs.ts';
import { noStep, selectedStep, selectStep, shownSteps } from '../parts/selection.ts';
import type { State } from '../state.ts';
import type { View } from './view.ts';

const COLUMNS = ['Backlog', 'In progress', 'Review', 'Needs you', 'Done'] as const;
type Column = (typeof COLUMNS)[number];

const sideways =
  (by: 1 | -1): Key['run'] =>
  ({ setState }, state) => {
    const step = selectedStep(state);
    const order = by > 0 ? COLUMNS : COLUMNS.toReversed();
    const beyond = step ? order.slice(order.indexOf(columnOf(state, step)) + 1) : [];
    const [next] = beyond.flatMap((column) => stepsIn(state, column));
    if (next) setState(selectStep(next.id));
  };

export const kanban: View = {
  name: 'kanban',
  title: 'Kanban',
  about: 'the steps by where they stand.',
  opens: ['5'],
  keys: [
    { keys: ['left', 'h'], help: 'The column before.', run: sideways(-1) },
    { keys: ['right', 'l'], help: 'The next column.', run: sideways(1) },
    {
      keys: ['enter'],
      label: 'open',
      help: 'Show the step on the Board.',
      unless: noStep,
      run: ({ setState }) => setState({ view: 'board' }),
    },
    DIFF_KEY,
    REJECT_KEY,
    EDIT_KEY,
  ],
  layout: (state, { width, height }) =>
    beside(
      ...COLUMNS.map((column, index) =>
        columnPane(state, column, { width: shareOf(width, COLUMNS.length, index), height }),
      ),
    ),
};

function columnOf(state: State, { id, status }: StepStatus): Column {
  if (status === 'done' || status === 'skipped') return 'Done';
  if (status === 'waiting') return 'Needs you';
  if (status !== 'active') return 'Backlog';
  const work = workOf(state.files, id, state.now);
  if (!work) return 'In progress';
  const { config, card, job } = work;
  const builder = repairerOf(profileOf(config, card, job));
  const isBuilt = job.handoffs.some(({ role }) => role === builder) && job.runs.every(({ role }) => role !== builder);
  return isBuilt && job.findings.length === 0 ? 'Review' : 'In progress';
}

/** The latest to finish is on top. */
function stepsIn(state: State, column: Column): StepStatus[] {
  const steps = shownSteps(state).filter((step) => columnOf(state, step) === column);
  return column === 'Done' ? steps.reverse() : steps;
}

function columnPane(state: State, column: Column, size: Size): Pane {
  const steps = stepsIn(state, column);
  const chosen = selectedStep(state);
  const selected = chosen ? steps.indexOf(chosen) : -1;
  const width = inside(size).width - POINTER;
  const title = [column, steps.length > 0 && size.width > 17 && dim(` ${steps.length}`)];
  const pane = listPane(
    {
      ...size,
      id: column,
      title,
      tone: column === 'Needs you' && steps.length ? 'warn' : undefined,
      hint: size.width <= 17 && steps.length > 0 && `${steps.length}`,
    },
    {
      items: steps,
      selected,
      select: ({ id }) => selectStep(id),
      rowsEach: 4,
      draw(step): Line[] {
        const [first, ...rest] = wrap(step.title, width).map((row) => partsOf(row).body);
        const note = noteOf(state, step);
        const head = {
          lead: [stepMark(state, step), ' '],
          body: bold(step.id),
          end: measure([step.id, note]) + 4 <= width && dim(note),
        };
        return [head, first, joined(rest, ' '), ''];
      },
      empty: column === 'Backlog' && state.status.steps.length === 0 ? 'No cards yet. Press + to plan some.' : '',
    },
  );
  // The arrows belong to the column that holds the selection.
  return selected < 0 ? { ...pane, move: undefined } : pane;
}

function noteOf(state: State, { id, status }: StepStatus): Text {
  const [run, ...others] = liveRunsOf(state, id);
  const totals = spent(state, id);
  if (run?.sitting) return 'council';
  if (run) return [roleTitle(state, run.role), others.length > 0 && ` +${others.length}`];
  if (status === 'skipped' || status === 'parked') return status;
  return totals.runs > 0 && costOf(totals, formatDuration(totals.ms));
}
