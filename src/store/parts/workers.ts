import { type Line, partsOf } from '../../base/styled/lines.ts';
import { accent, dim, joined, type Text, unstyled, warn } from '../../base/styled/style.ts';
import { inside, type Layout, type Pane, type Size, shareOf, snug, stacked } from '../panes/pane.ts';
import type { RunRecord } from '../sources/history.ts';
import type { Change, State } from '../state.ts';
import { stopwatch } from './figures.ts';
import { shownRun } from './loop.ts';
import { outputPane, troubleOf } from './output.ts';
import { liveRuns, liveRunsOf, roleTitle, shortName } from './runs.ts';
import { selectStep, shownSteps } from './selection.ts';
import { todoNow } from './todos.ts';

const LEAST_TILE_ROWS = 10;

/** In the order of the Board, which does not change as workers come and go. */
export const workersOf = (state: State): RunRecord[] =>
  liveRuns(state).length < 2 ? liveRuns(state) : shownSteps(state).flatMap(({ id }) => liveRunsOf(state, id));

/** Selects the live worker after the one that is shown, if that is live and not the last. */
export function toNextWorker(state: State): Change | undefined {
  const workers = workersOf(state);
  const at = workers.findIndex(({ id }) => id === shownRun(state)?.id);
  const next = at < 0 ? undefined : workers[at + 1];
  return next && toWorker(state, next);
}

export function toFirstWorker(state: State): Change {
  const [first, other] = workersOf(state);
  return first && other ? toWorker(state, first) : selectStep(undefined);
}

/** A step's only worker is not pinned, so that the view follows the step to its next. */
function toWorker(state: State, { id, step, role, sitting }: RunRecord): Change {
  const hasCompany = liveRuns(state).some((other) => other.step === step && other.id !== id);
  return { ...selectStep(step), station: hasCompany ? role : undefined, run: sitting && id };
}

/** With several at work: who they are and, given room, the last thing that each did. It is at most as tall as `size`. */
export function workersPane(state: State, size: Size): Pane | undefined {
  const workers = workersOf(state);
  const room = inside(size).height;
  if (workers.length < 2 || room < 2 || state.engine !== 'up') return undefined;
  const rows = workers
    .flatMap((run): Line[] => {
      const who = {
        body: [
          dim(run.step),
          ' ',
          run.sitting ? [shortName(run.slot), dim(` ${run.sitting}s`)] : roleTitle(state, run.role),
        ],
        end: troubleOf(state, run) ? warn('!') : size.width >= 26 && accent(stopwatch(state.now - run.startedAt)),
      };
      return 2 * workers.length > room ? [who] : [who, { lead: '  ', body: dim(doingOf(state, run)) }];
    })
    .slice(0, room);
  return { id: 'workers', title: `${workers.length} at work`, ...snug(rows, size.width) };
}

/** As many live transcripts as fit, one above the other. The selected one is always among them. */
export function workerTiles(state: State, selected: RunRecord, { width, height }: Size): Layout | undefined {
  const workers = workersOf(state);
  const at = workers.findIndex(({ id }) => id === selected.id);
  const count = Math.min(workers.length, Math.floor(height / LEAST_TILE_ROWS));
  if (at < 0 || count < 2) return undefined;
  const from = Math.max(0, at - count + 1);
  const tiles = workers.slice(from, from + count).map((run, index) => {
    const frame = { id: `tile-${index}`, width, height: shareOf(height, count, index) };
    const pane = outputPane(state, run, frame, todoNow(state, run));
    return { ...pane, title: joined([run.step, pane.title]) };
  });
  return stacked(...tiles);
}

function doingOf(state: State, run: RunRecord): Text {
  const { todos, lines } = state.evidence.output(run.id).feed;
  const doing = todos.find(({ status }) => status === 'doing')?.text;
  return troubleOf(state, run) ?? doing ?? unstyled(partsOf(lines.items.findLast(Boolean) ?? 'starting').body);
}
