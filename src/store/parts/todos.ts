import type { Line } from '../../base/styled/lines.ts';
import { bold, dim, type Text } from '../../base/styled/style.ts';
import type { RunRecord } from '../sources/history.ts';
import type { State } from '../state.ts';
import { MARK } from './marks.ts';

export const todoLines = ({ evidence }: State, run: RunRecord): Line[] =>
  evidence.output(run.id).feed.todos.map(({ text, status }) => ({
    lead: [{ todo: MARK.todo, doing: MARK.live, done: MARK.passed }[status], ' '],
    body: status === 'done' ? dim(text) : text,
  }));

/** Where there is no room for the list: what it is doing, and what comes next. */
export function nearTodos(state: State, run: RunRecord): Line[] {
  const { todos } = state.evidence.output(run.id).feed;
  const open = todos.findIndex(({ status }) => status !== 'done');
  const from = Math.max(0, Math.min(open < 0 ? todos.length : open, todos.length - 2));
  return todoLines(state, run).slice(from, from + 2);
}

export function todoCount({ evidence }: State, run: RunRecord): Text {
  const { todos } = evidence.output(run.id).feed;
  return todos.length > 0 && `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done`;
}

/** One line, if it has said what it is doing. */
export function todoNow(state: State, run: RunRecord): Line[] {
  const doing = state.evidence.output(run.id).feed.todos.find(({ status }) => status === 'doing');
  return doing ? [{ lead: [MARK.live, ' '], body: bold(doing.text), end: dim(todoCount(state, run)) }] : [];
}
