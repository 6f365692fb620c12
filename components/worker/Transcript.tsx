import { useMemo } from 'react';
import { indented, type Line, linesOf, spacedOut } from '../../src/base/styled/lines.ts';
import { markdownLines } from '../../src/base/styled/markdown.ts';
import { bold, dim, joined, type Styled } from '../../src/base/styled/style.ts';
import { formatDuration } from '../../src/base/text.ts';
import { isWatched, runTitle, silentFor, slotOfRun } from '../../src/store/selectors/runs.ts';
import type { Todo } from '../../src/store/sources/feed.ts';
import type { RunRecord } from '../../src/store/sources/journal.ts';
import { clamp, type Size, useDashboard, useKeyFor } from '../hooks/index.ts';
import { Item, ScrollText, Section, stopwatch, useInside } from '../ui/index.ts';
import { feedLines, TODO_MARKS } from './feed-lines.ts';
import { resultLines } from './result-lines.ts';
import { runNotes, standingText } from './run-text.ts';

const NO_OUTPUT_YET = 'Waiting for its first output.';

interface Props extends Partial<Size> {
  name: string;
  run: RunRecord;
  hint?: Styled;
  /** It is the view's main pane, and the todo list is shown elsewhere. */
  autoFocus?: boolean;
  /** It is one of several, so it names its step. */
  isTile?: boolean;
}

/** What a run has said and done, kept at its end. */
export function Transcript({ run, hint, isTile, ...pane }: Props) {
  const { width, height } = useInside(pane);
  const output = useDashboard(({ outputs }) => outputs[run.id]);
  const project = useDashboard((state) => state.project);
  const live = useDashboard((state) => isWatched(state, run));
  const { isUnfolded, search } = useDashboard(({ isUnfolded, search }) => ({ isUnfolded, search }));
  const title = useDashboard((state) => runTitle(state, run));
  const standing = useDashboard((state) => standingText(state, run));
  const idleLimit = useDashboard((state) =>
    live && silentFor(state, run) ? state.files.config.limits.idle : undefined,
  );
  const foldKey = useKeyFor('unfold');
  const todos = useTodos(run);
  const todo = !pane.autoFocus && live && height >= 7 && todos.find(({ status }) => status === 'doing');

  const { items, dropped } = output?.lines ?? { items: [], dropped: 0 };
  const before: Line[] = [];
  if (items.length > 0 && output?.isCut) before.push(dim(`… earlier output: pitwall log ${run.id}`));
  if (items.length === 0 && run.end?.outcome !== 'failure' && !output?.result)
    before.push(dim(live ? NO_OUTPUT_YET : 'It printed nothing, or its log has been pruned.'));
  const result = output?.result;
  const after = useMemo((): Line[] => {
    if (!run.end) return [];
    const verdict = [bold(standing), ...indented(markdownLines(result?.summary ?? run.end.summary, width - 2))];
    return spacedOut([verdict, result ? resultLines(result, width) : [], runNotes(project, run)]);
  }, [run, result, standing, project, width]);
  const summary = run.end && result?.summary;
  const feed = feedLines(items, { width, isGoing: live, isUnfolded, search, foldKey, summary });
  const gap = after.length > 0 && before.length + items.length > 0 ? 1 : 0;
  function at(index: number): Line | null {
    const entry = index - before.length;
    if (entry < 0) return before[index];
    return entry < items.length ? feed(entry) : (after[entry - items.length - gap] ?? '');
  }

  return (
    <ScrollText
      {...pane}
      subject={run.id}
      title={joined([isTile && run.step, bold(title), slotOfRun(run, width < 60)])}
      aside={standing}
      hint={idleLimit ? `to be stopped after ${formatDuration(idleLimit)} of silence` : hint}
      head={todo && <TodoItem todo={todo} end={dim(todoCount(todos))} bold wrap={false} />}
      lines={{ length: before.length + items.length + gap + after.length, at }}
      dropped={dropped - before.length}
      follows
    />
  );
}

export function GateLog({ gate }: { gate: { at: number; command: string; log: string } }) {
  const ms = useDashboard(({ now }) => now - gate.at);
  const log = useDashboard(({ gateLog }) => gateLog);
  const lines = log?.trim() ? linesOf(log) : [dim(NO_OUTPUT_YET)];
  const title = joined([bold('Gate'), gate.command]);
  return <ScrollText name="tail" subject={gate.log} title={title} aside={stopwatch(ms)} lines={lines} follows />;
}

/** What it was doing is only still to do once nothing watches over it. */
export const useTodos = (run: RunRecord): Todo[] =>
  useDashboard((state) =>
    (state.outputs[run.id]?.todos ?? []).map((todo) =>
      todo.status === 'doing' && !isWatched(state, run) ? { ...todo, status: 'todo' } : todo,
    ),
  );

export const todoCount = (todos: Todo[]): string | false =>
  todos.length > 0 && `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done`;

export function Todos({ todos }: { todos: Todo[] }) {
  return (
    <Section>
      {todos.length > 0 && <Item lead={bold('Todo ')}>{dim(todoCount(todos))}</Item>}
      {todos.map((todo, index) => (
        <TodoItem key={index} todo={todo} wrap />
      ))}
    </Section>
  );
}

/** Where there is no room for the list: what it is doing, and what comes next. */
export function NearTodos({ run }: { run: RunRecord }) {
  const todos = useTodos(run);
  const open = todos.findIndex(({ status }) => status !== 'done');
  const from = clamp(open < 0 ? todos.length : open, 0, todos.length - 2);
  return todos
    .slice(from, from + 2)
    .map((todo, index) => <TodoItem key={index} todo={todo} end={dim('todo')} wrap={false} />);
}

function TodoItem({ todo: { status, text }, ...look }: { todo: Todo; wrap: boolean; bold?: boolean; end?: Styled }) {
  return (
    <Item lead={TODO_MARKS[status]} dimColor={status === 'done'} {...look}>
      {text}
    </Item>
  );
}
