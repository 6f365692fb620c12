import { MAIN } from '../../config/models.ts';
import type { Errand } from '../../memory/errands.ts';
import { holdingQuestion } from '../../policy/questions.ts';
import { command } from '../command.ts';
import { answer } from '../dialogs/answer.ts';
import { newWork } from '../dialogs/new-work.ts';
import { prompt } from '../dialogs/prompt.ts';
import { quit } from '../dialogs/quit.ts';
import { problemText } from '../frame/banners.ts';
import { back, enter, read } from '../navigation.ts';
import { noBackup, toggleBackup } from '../parts/backup.ts';
import { hasNoPlan, isWorking } from '../parts/condition.ts';
import { MARK } from '../parts/marks.ts';
import { questionsOf, roundOf } from '../parts/question.ts';
import { liveRuns } from '../parts/runs.ts';
import { selectStep } from '../parts/selection.ts';
import { toFirstWorker, toNextWorker } from '../parts/workers.ts';
import type { State } from '../state.ts';
import type { Key } from './key.ts';

export const GLOBAL_KEYS: Key[] = [
  {
    keys: ['!'],
    label: ({ files, view }) => files.state.questions.length > 0 && view !== 'questions' && 'answer',
    help: 'What waits for you: the question if there is one, else the list.',
    run({ setState }, state) {
      const all = questionsOf(state);
      const [first] = all;
      const isAlone = first && roundOf(state, first).length === all.length;
      setState(isAlone ? answer(state, first) : enter(state, 'questions'));
    },
  },
  {
    keys: ['s'],
    label: startLabel,
    help: 'Start, or resume. No step is built before this.',
    unless: (state) => hasNoPlan(state) && !haltedErrand(state) && 'There is nothing to build yet. Press + to plan.',
    run(dashboard, state) {
      const kind = haltedErrand(state)?.kind;
      dashboard.setState({ awaySince: undefined });
      return command(dashboard, kind === 'talk' ? 'ask' : (kind ?? 'run'));
    },
  },
  {
    keys: ['S'],
    help: 'Start, and go on taking new cards as they appear, until you pause.',
    run: (dashboard) => command(dashboard, 'run', '--watch'),
  },
  {
    keys: ['p'],
    label: (state) => isWorking(state) && !state.files.state.paused && 'pause',
    help: 'Pause after the running workers.',
    run: (dashboard) => command(dashboard, 'pause'),
  },
  {
    keys: ['P'],
    label: (state) => isWorking(state) && state.files.state.paused && 'stop now',
    help: 'Pause at once. The work so far is kept.',
    run: (dashboard) => command(dashboard, 'pause', '--now'),
  },
  {
    keys: ['tab'],
    label: (state) => state.view === 'worker' && toNextWorker(state) !== undefined && 'next worker',
    help: 'To the live worker, on to the next if there are several, and back.',
    run({ setState }, state) {
      if (state.view !== 'worker') return setState({ ...toFirstWorker(state), ...enter(state, 'worker') });
      // After the last of several, the next Tab starts from the first again.
      setState(toNextWorker(state) ?? { ...back(state), ...(liveRuns(state).length > 1 && selectStep(undefined)) });
    },
  },
  {
    keys: ['esc'],
    label: ({ trail, search, view }) => (search ? 'clear' : (trail.length > 0 || view === 'main') && 'back'),
    help: 'Clear the search, the filter or the summary; else go back.',
    run({ setState }, state) {
      if (state.search) return setState({ search: '' });
      if (state.view !== 'board') return setState(back(state));
      setState(state.filter ? { filter: '' } : { awaySince: undefined, station: undefined });
    },
  },
  {
    keys: ['+'],
    label: 'new',
    help: 'Plan, add a card, import, ask Main or a specialist, record a decision, or release.',
    run: ({ setState }) => setState(newWork()),
  },
  { keys: ['/', ':'], label: 'command', help: 'Run any command.', run: ({ setState }) => setState(prompt()) },
  {
    keys: ['B', 'alt+q'],
    help: 'Switch Main to its backup, and back. It is recorded as your authorization.',
    unless: (state) => noBackup(state, MAIN),
    run: (dashboard) => toggleBackup(dashboard, MAIN),
  },
  {
    keys: ['w'],
    help: 'The lines of the plan that look meant as a card, field or gate and were not read as one.',
    unless: ({ files }) => files.plan.warnings.length === 0 && 'The plan has no warnings.',
    run: ({ setState }, state) =>
      setState(
        read(state, 'Warnings', (state) =>
          state.files.plan.warnings.map((warning) => ({
            lead: [MARK.waiting, ' '],
            body: problemText(state, warning),
          })),
        ),
      ),
  },
  { keys: ['ctrl+l'], help: 'Draw the screen again.', run: ({ host }) => host.redraw() },
  { keys: ['ctrl+z'], help: 'Suspend the dashboard. The work goes on.', run: ({ host }) => host.suspend() },
];

export const QUIT_KEY: Key = {
  keys: ['q', 'ctrl+c'],
  label: 'quit',
  help: 'Quit. With work running, it asks what to do with it.',
  run: quit,
};

/** An errand that was cut off while no step was being built. Going on with it must not start any. */
function haltedErrand({ files: { state }, status, engine }: State): Errand | undefined {
  if (!state.onlyErrands && status.steps.length > 0) return undefined;
  return status.errands.find(({ id, paused }) => {
    const question = holdingQuestion(state, id);
    return (paused || engine !== 'up') && (!question || question.outage);
  });
}

/** Offered only where it would move something. */
function startLabel(state: State): string | false {
  const { paused, onlyErrands, jobs, questions } = state.files.state;
  const canBuild = state.status.steps.some(({ status }) => status === 'todo' || status === 'active');
  if (haltedErrand(state)) return 'resume';
  if (isWorking(state)) return paused ? 'resume' : onlyErrands && canBuild && 'start';
  if (state.status.state === 'waiting')
    return state.engine !== 'up' && questions.some(({ outage }) => outage) && 'resume';
  return state.status.state !== 'done' && (paused || jobs.length > 0 ? 'resume' : 'start');
}
