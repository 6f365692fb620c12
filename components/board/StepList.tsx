import { memo } from 'react';
import { fit } from '../../src/base/styled/lines.ts';
import { inline } from '../../src/base/styled/markdown.ts';
import { accent, dim, special, warn } from '../../src/base/styled/style.ts';
import { isErrandId } from '../../src/policy/state/errand.ts';
import { roleTitle, shortName, troubles, workersAtWork } from '../../src/store/selectors/runs.ts';
import { selectedStep, shownSteps, stepMark } from '../../src/store/selectors/steps.ts';
import { selectStep } from '../../src/store/slices/navigation.ts';
import type { FeedEntry } from '../../src/store/sources/feed.ts';
import type { RunRecord } from '../../src/store/sources/journal.ts';
import { useDashboard, useKeyFor, useSize, useStoreApi } from '../hooks/index.ts';
import { Item, List, MARK, Pane, stopwatch } from '../ui/index.ts';

/** The steps and, with several at work, the workers below them. */
export function StepList() {
  const { setState } = useStoreApi();
  const size = useSize();
  const steps = useDashboard(shownSteps);
  const chosen = useDashboard((state) => selectedStep(state)?.id);
  const filter = useDashboard((state) => state.filter);
  const backKey = useKeyFor('back');
  const standing = useDashboard(({ status: { moving }, problem, files }) => ({ status: { moving }, problem, files }));
  const workers = useDashboard((state) => (state.engine === 'up' ? workersAtWork(state) : []));

  const index = steps.findIndex(({ id }) => id === chosen);
  const room = Math.floor(size.height * 0.6) - 2;
  const hasDoings = 2 * workers.length <= room;
  const listed = workers.length < 2 || room < 2 ? [] : workers.slice(0, room);
  const height = size.height - (listed.length && listed.length * (hasDoings ? 2 : 1) + 2);
  const longestId = steps.reduce((most, { id }) => Math.max(most, isErrandId(id) ? 0 : id.length), 0);
  const idText = (id: string) => (isErrandId(id) ? special(id) : fit(dim(id), Math.min(8, longestId)));

  return (
    <>
      <List
        name="steps"
        title="Steps"
        height={height}
        aside={filter && accent(`"${filter}"`)}
        hint={steps.length > height - 2 && `${index + 1} of ${steps.length}`}
        items={steps}
        selected={index}
        onSelect={({ id }) => setState(selectStep(id))}
        copy={({ id, title }) => `${id} — ${title}`}
        empty={`No step matches. ${backKey} clears the filter.`}
        row={(step) => ({
          lead: [MARK[stepMark(standing, step)], ' ', idText(step.id), ' '],
          body: step.status === 'skipped' || step.status === 'parked' ? dim(step.title) : step.title,
          end: step.queue && dim(`queue ${step.queue.place}`),
        })}
      />
      {listed.length > 0 && (
        <Pane snug title={`${workers.length} at work`}>
          {listed.map((run) => (
            <WorkerRow key={run.id} run={run} showsDoing={hasDoings} />
          ))}
        </Pane>
      )}
    </>
  );
}

/** Not a tool's output, nor the JSON of a result or a code fence. */
const isWorthTelling = ({ kind, text }: FeedEntry): boolean =>
  kind === 'call' || ((kind === 'text' || kind === 'thinking') && /^[\p{L}\p{N}*]/u.test(text));

const WorkerRow = memo(function WorkerRow({ run, showsDoing }: { run: RunRecord; showsDoing: boolean }) {
  const { width } = useSize();
  const title = useDashboard((state) => roleTitle(state, run.role));
  const ms = useDashboard(({ now }) => now - run.startedAt);
  const trouble = useDashboard((state) => troubles(state, run));
  const doing = useDashboard(({ outputs }) => {
    if (!showsDoing) return undefined;
    const { todos = [], lines } = outputs[run.id] ?? {};
    return (todos.find(({ status }) => status === 'doing') ?? lines?.items.findLast(isWorthTelling))?.text;
  });
  return (
    <>
      <Item lead={dim(run.step)} end={trouble && !showsDoing ? warn('!') : width >= 22 && stopwatch(ms)} wrap={false}>
        {run.sitting ? [shortName(run.slot), dim(` ${run.sitting}s`)] : title}
      </Item>
      {showsDoing && (
        <Item lead=" " dimColor wrap={false}>
          {trouble ? [MARK.waiting, ' ', warn(trouble)] : inline(doing ?? 'starting')}
        </Item>
      )}
    </>
  );
});
