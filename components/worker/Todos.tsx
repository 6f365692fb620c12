import { bold, dim } from '../../src/base/styled/style.ts';
import type { RunRecord } from '../../src/history/runs.ts';
import type { Todo } from '../../src/store/sources/feed.ts';
import { clamp, useDashboard } from '../hooks/index.ts';
import { Item, MARK, Section } from '../ui/index.ts';

const MARKS = { todo: MARK.todo, doing: MARK.live, done: MARK.passed };

export const useTodos = (run: RunRecord): Todo[] => useDashboard(({ outputs }) => outputs[run.id]?.todos ?? []);

export const todoCount = (todos: Todo[]): string | false =>
  todos.length > 0 && `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done`;

export function Todos({ todos }: { todos: Todo[] }) {
  return (
    <Section>
      {todos.length > 0 && (
        <Item lead={bold('Todo ')} dimColor>
          {todoCount(todos)}
        </Item>
      )}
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
  return todos.slice(from, from + 2).map((todo, index) => <TodoItem key={index} todo={todo} wrap={false} />);
}

export function CurrentTodo({ todo, todos }: { todo: Todo; todos: Todo[] }) {
  return (
    <Item lead={MARK.live} end={dim(todoCount(todos))} bold wrap={false}>
      {todo.text}
    </Item>
  );
}

function TodoItem({ todo: { status, text }, wrap }: { todo: Todo; wrap: boolean }) {
  return (
    <Item lead={MARKS[status]} dimColor={status === 'done'} wrap={wrap}>
      {text}
    </Item>
  );
}
