import { formatDuration } from '../../src/base/format.ts';
import { type Line, linesOf } from '../../src/base/styled/lines.ts';
import { inline } from '../../src/base/styled/markdown.ts';
import { bold, dim, joined, type Styled, warn } from '../../src/base/styled/style.ts';
import type { RunRecord } from '../../src/history/runs.ts';
import { isLive, runTitle, runVerdict, shortName, slotOfRun } from '../../src/store/selectors/runs.ts';
import { contextUse, silentFor, troubles } from '../../src/store/selectors/workers.ts';
import type { State } from '../../src/store/state.ts';
import { useDashboard } from '../hooks/index.ts';
import { MARK, ScrollText, stopwatch, useInside, verdictText } from '../ui/index.ts';
import { feedLine, runNotes } from './run-text.ts';
import { CurrentTodo, useTodos } from './Todos.tsx';

const NO_OUTPUT_YET = 'Waiting for its first output.';

interface Props {
  name: string;
  run: RunRecord;
  width?: number;
  height?: number;
  hint?: Styled;
  autoFocus?: boolean;
  showsTodo?: boolean;
  showsStep?: boolean;
}

/** What a run has said and done, kept at its end. */
export function Transcript({ run, hint, showsTodo, showsStep, ...pane }: Props) {
  const { width, height } = useInside(pane);
  const output = useDashboard(({ outputs }) => outputs[run.id]);
  const project = useDashboard((state) => state.project);
  const live = useDashboard((state) => isLive(state, run));
  const title = useDashboard((state) => runTitle(state, run));
  const standing = useDashboard((state) => standingText(state, run));
  const idleLimit = useDashboard((state) =>
    live && silentFor(state, run) ? state.files.config.limits.idle : undefined,
  );
  const todos = useTodos(run);
  const todo = showsTodo && live && height >= 7 && todos.find(({ status }) => status === 'doing');

  const { items, dropped } = output?.lines ?? { items: [], dropped: 0 };
  const before: Line[] = [];
  if (items.length > 0 && output?.isCut) before.push(dim(`… earlier output: pitwall log ${run.id}`));
  if (items.length === 0 && run.end?.outcome !== 'failure')
    before.push(dim(live ? NO_OUTPUT_YET : 'It printed nothing, or its log has been pruned.'));
  const after: Line[] = run.end
    ? [{ lead: [bold(standing), '  '], body: inline(run.end.summary) }, ...runNotes(project, run)]
    : [];
  if (run.end && before.length + items.length > 0) after.unshift('');
  const at = (index: number): Line => {
    const entry = items[index - before.length];
    return entry ? feedLine(entry) : (before[index] ?? after[index - before.length - items.length]);
  };

  return (
    <ScrollText
      {...pane}
      subject={run.id}
      title={joined([showsStep && run.step, bold(title), width < 60 ? shortName(run.slot) : slotOfRun(run)])}
      aside={standing}
      hint={idleLimit ? `it is ended after ${formatDuration(idleLimit)} of silence` : hint}
      head={todo && <CurrentTodo todo={todo} todos={todos} />}
      lines={{ length: before.length + items.length + after.length, at }}
      dropped={dropped - before.length}
      follows
    />
  );
}

function standingText(state: State, run: RunRecord): Styled {
  if (!isLive(state, run)) return verdictText(runVerdict(state, run));
  const [trouble, context] = [joined(troubles(state, run)), contextUse(state, run)];
  if (trouble) return [MARK.waiting, ' ', warn(trouble)];
  return joined([context && dim(`context ${context}`), stopwatch(state.now - run.startedAt)]);
}

export function GateLog({ gate }: { gate: { at: number; command: string; log: string } }) {
  const ms = useDashboard(({ now }) => now - gate.at);
  const log = useDashboard(({ gateLog }) => gateLog);
  const lines = log?.trim() ? linesOf(log) : [dim(NO_OUTPUT_YET)];
  return (
    <ScrollText
      name="tail"
      subject={gate.log}
      title={joined([bold('Gate'), gate.command])}
      aside={stopwatch(ms)}
      lines={lines}
      follows
    />
  );
}
