import { measure } from '../../src/base/styled/lines.ts';
import { dim } from '../../src/base/styled/style.ts';
import { formatDuration } from '../../src/base/text.ts';
import { costOf } from '../../src/metrics/totals.ts';
import { isPaused } from '../../src/policy/context.ts';
import { contextOf } from '../../src/policy/jobs/find-context.ts';
import { isRacing } from '../../src/policy/races/race.ts';
import { builderOf } from '../../src/policy/stages/profile.ts';
import type { StepStatus } from '../../src/policy/status.ts';
import type { StoreState } from '../../src/store/dashboard.ts';
import { sets } from '../../src/store/keymap/key.ts';
import { STATUS_KEYS } from '../../src/store/keymap/plan-keys.ts';
import { DIFF_KEY, EDIT_KEY, REJECT_KEY } from '../../src/store/keymap/step-keys.ts';
import { isMoving } from '../../src/store/selectors/condition.ts';
import { liveRunsOf, roleTitle, spent } from '../../src/store/selectors/runs.ts';
import { allSteps, noStep, selectedStep, stepMark } from '../../src/store/selectors/steps.ts';
import { selectStep } from '../../src/store/slices/navigation.ts';
import { shareOf, useDashboard, useKeyFor, useSize, useStoreApi } from '../hooks/index.ts';
import { Area, Item, List, MARK, SafeText } from '../ui/index.ts';
import type { View } from './view.ts';

const COLUMNS = ['Backlog', 'In progress', 'Judging', 'Needs you', 'Done'] as const;
/** Below this width a title also takes the blank row under it. */
const NARROW_CARD = 16;
const ROOMY = 100;

type KanbanColumn = (typeof COLUMNS)[number];

const sideways = (by: 1 | -1) =>
  sets((state) => {
    const step = selectedStep(state);
    const order = by > 0 ? COLUMNS : COLUMNS.toReversed();
    const beyond = step ? order.slice(order.indexOf(columnOf(state, step)) + 1) : [];
    const [next] = beyond.flatMap((column) => stepsIn(state, column));
    return next ? selectStep(next.id) : {};
  });

export const kanban: View = {
  name: 'kanban',
  title: 'Kanban',
  about: 'the steps by where they stand.',
  opens: ['5'],
  keys: [
    { action: 'left', keys: ['left', 'h'], help: 'The column before.', run: sideways(-1) },
    { action: 'right', keys: ['right', 'l'], help: 'The next column.', run: sideways(1) },
    {
      action: 'open',
      keys: ['enter'],
      label: 'open',
      help: 'Show the step on the Board.',
      unless: noStep,
      run: sets(() => ({ view: 'board', filter: '' })),
    },
    DIFF_KEY,
    REJECT_KEY,
    EDIT_KEY,
    ...STATUS_KEYS,
  ],
  Component: Kanban,
};

function Kanban() {
  const { width } = useSize();
  const used = useDashboard((state) => COLUMNS.filter((column) => width >= ROOMY || stepsIn(state, column).length > 0));
  // On a narrow screen an empty column keeps only the room of its title.
  const sharing = used.length > 0 ? used : [COLUMNS[0]];
  const least = (column: KanbanColumn) => Math.min(column.length + 5, Math.floor(width / COLUMNS.length));
  const room = COLUMNS.reduce((left, column) => left - (sharing.includes(column) ? 0 : least(column)), width);
  const widthOf = (column: KanbanColumn) =>
    sharing.includes(column) ? shareOf(room, sharing.length, sharing.indexOf(column)) : least(column);
  return (
    <Area flexDirection="row">
      {COLUMNS.map((column) => (
        <Column key={column} column={column} width={widthOf(column)} />
      ))}
    </Area>
  );
}

function Column({ column, width }: { column: KanbanColumn; width: number }) {
  const { setState } = useStoreApi();
  const steps = useDashboard((state) => stepsIn(state, column));
  const chosen = useDashboard((state) => selectedStep(state)?.id);
  const hasNoCards = useDashboard(({ status }) => status.steps.length === 0);
  const newKey = useKeyFor('new');
  const count = steps.length > 0 && `${steps.length}`;
  return (
    <List
      name={column}
      width={width}
      title={[column, width > 17 && count && dim(` ${count}`)]}
      hint={width <= 17 && count}
      tone={column === 'Needs you' && count ? 'warn' : undefined}
      items={steps}
      selected={steps.findIndex(({ id }) => id === chosen)}
      onSelect={({ id }) => setState(selectStep(id))}
      copy={({ id, title }) => `${id} — ${title}`}
      itemHeight={4}
      empty={column === 'Backlog' && hasNoCards ? `No cards yet. Press ${newKey} to plan some.` : undefined}
    >
      {(step, isSelected) => <Card step={step} isSelected={isSelected} />}
    </List>
  );
}

function Card({ step, isSelected }: { step: StepStatus; isSelected: boolean }) {
  const { width } = useSize();
  const mark = useDashboard((state) => stepMark(state, step));
  const note = useDashboard((state) => noteOn(state, step));
  return (
    <>
      <Item lead={MARK[mark]} end={measure([step.id, note]) + 4 <= width && dim(note)} bold wrap={false}>
        {step.id}
      </Item>
      <SafeText wrap={width < NARROW_CARD ? 3 : 2} bold={isSelected}>
        {step.title}
      </SafeText>
    </>
  );
}

function columnOf(state: StoreState, { id, status }: StepStatus): KanbanColumn {
  if (status === 'done' || status === 'skipped') return 'Done';
  if (status === 'waiting') return 'Needs you';
  if (status !== 'active') return 'Backlog';
  const context = contextOf(state.files, { step: id }, state.now);
  if (context?.kind !== 'step' || isRacing(context.job)) return 'In progress';
  const { handoffs, runs, findings } = context.attempt;
  const builder = builderOf(context);
  const isBuilt = handoffs.some(({ role }) => role === builder) && runs.every(({ role }) => role !== builder);
  return isBuilt && findings.length === 0 ? 'Judging' : 'In progress';
}

/** The latest to finish is on top. */
function stepsIn(state: StoreState, column: KanbanColumn): StepStatus[] {
  const steps = allSteps(state).filter((step) => columnOf(state, step) === column);
  return column === 'Done' ? steps.reverse() : steps;
}

function noteOn(state: StoreState, { id, status, queue }: StepStatus): string | false {
  if (queue) return `queue ${queue.place}`;
  const [run, ...others] = liveRunsOf(state, id);
  const totals = spent(state, id);
  if (status === 'active' && !isMoving(state, id)) return isPaused(state.files.state, id) ? 'paused' : 'waits';
  if (run?.sitting) return 'council';
  if (run) return `${roleTitle(state, run.role)}${others.length > 0 ? ` +${others.length}` : ''}`;
  if (status === 'skipped' || status === 'parked') return status;
  return totals.runs > 0 && costOf(totals, formatDuration(totals.ms));
}
