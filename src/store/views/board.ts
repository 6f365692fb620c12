import { fit } from '../../base/styled/lines.ts';
import { markdownLines } from '../../base/styled/markdown.ts';
import { accent, dim, special } from '../../base/styled/style.ts';
import { isErrandId } from '../../memory/errands.ts';
import { open } from '../dialogs/dialog.ts';
import { askWish } from '../dialogs/new-work.ts';
import {
  DIFF_KEY,
  EDIT_KEY,
  FOLLOW_KEY,
  NOTE_KEY,
  REJECT_KEY,
  ROLE_KEYS,
  SLOTS_KEY,
  STORY_KEYS,
} from '../keys/step-keys.ts';
import { enter, read } from '../navigation.ts';
import { listPane } from '../panes/list.ts';
import { beside, clamp, inside, type Layout, type Pane, type Size, stacked } from '../panes/pane.ts';
import { awayPane } from '../parts/away.ts';
import { cardPane } from '../parts/card.ts';
import { hasNoPlan } from '../parts/condition.ts';
import { GATES, runningGate } from '../parts/loop.ts';
import { stepMark } from '../parts/marks.ts';
import { askingPane, beginningPane, nextPane } from '../parts/notices.ts';
import { gatePane, outputPane } from '../parts/output.ts';
import { remarksPane } from '../parts/remarks.ts';
import { isLive, latestRun, liveRuns } from '../parts/runs.ts';
import { allSteps, noStep, type Subject, selected, selectedStep, selectStep, shownSteps } from '../parts/selection.ts';
import { todoNow } from '../parts/todos.ts';
import { toFirstWorker, workersPane, workerTiles } from '../parts/workers.ts';
import type { State } from '../state.ts';
import type { View } from './view.ts';

export const board: View = {
  name: 'board',
  title: 'Board',
  about: 'the steps, the selected card with its loop, and its worker.',
  opens: ['1', 'alt+w'],
  keys: [
    {
      keys: ['tab'],
      label: (state) => liveRuns(state).length > 0 && 'worker',
      help: "To the selected step's worker if it is live, else to the live one.",
      run({ setState }, state) {
        const live = liveRuns(state);
        const stays = live.length === 0 || live.some(({ step }) => step === state.step);
        setState({ ...(stays ? selectStep(state.step) : toFirstWorker(state)), ...enter(state, 'worker') });
      },
    },
    {
      keys: ['enter'],
      label: (state) =>
        hasNoPlan(state) ? 'plan' : (state.station !== undefined || liveRuns(state).length === 0) && 'open',
      help: "Open the selected role's latest run, or the gates' logs. With no steps yet, say what to build.",
      unless: (state) =>
        !hasNoPlan(state) &&
        state.station !== GATES &&
        !latestRun(state, selectedStep(state)?.id, state.station) &&
        'It has not run yet.',
      run({ setState }, state) {
        if (hasNoPlan(state)) return setState(askWish(state));
        setState(
          state.station === GATES
            ? { ...enter(state, 'diff'), chosen: { ...state.chosen, diff: GATES } }
            : { ...enter(state, 'worker'), run: undefined },
        );
      },
    },
    FOLLOW_KEY,
    DIFF_KEY,
    ...ROLE_KEYS,
    SLOTS_KEY,
    REJECT_KEY,
    EDIT_KEY,
    ...STORY_KEYS,
    { ...NOTE_KEY, label: undefined },
    {
      keys: ['v'],
      help: 'Read the card as it is written.',
      unless: noStep,
      run({ setState }, state) {
        const { id = '', text = '' } = selected(state)?.card ?? {};
        const lines = markdownLines(text);
        setState(read(state, `The card of ${id}`, () => lines));
      },
    },
    {
      keys: ['f'],
      label: ({ status, size }) => status.steps.length > size.height / 2 && 'filter',
      help: 'Filter the steps by ID, title or status.',
      run: ({ setState }, { filter }) =>
        setState(
          open({
            title: 'Filter the steps',
            input: { label: 'Filter', placeholder: 'words of an ID or a title, or todo, done, waiting…', text: filter },
            words: { enter: 'keep', esc: 'clear' },
            onText: (filter) => ({ filter }),
            submit() {},
          }),
        ),
    },
  ],

  layout(state, { width, height }) {
    // A notice gives way to the card, and the summary to a question.
    const asking =
      height >= 14 && !state.dialog
        ? (askingPane(state, width, height >= 28 ? 4 : 2) ?? nextPane(state, width))
        : undefined;
    const away = height - (asking?.height ?? 0) >= 12 ? awayPane(state, width) : undefined;
    const rest = height - (asking?.height ?? 0) - (away?.height ?? 0);
    if (allSteps(state).length === 0) return stacked(away, beginningPane(state, { width, height: rest }), asking);
    const subject = selected(state);
    const left = subject ? listWidth(state, width) : width;
    const workers = workersPane(state, { width: left, height: Math.floor(rest * 0.6) });
    const steps = stacked(stepsPane(state, { width: left, height: rest - (workers?.height ?? 0) }), workers);
    return stacked(
      away,
      beside(steps, subject && detail(state, subject, { width: width - left, height: rest })),
      asking,
    );
  },
};

/** As wide as the titles need, within what the card can spare. */
function listWidth({ status }: State, width: number): number {
  const longest = status.steps.reduce((most, { id, title }) => Math.max(most, id.length + title.length), 0);
  return clamp(longest + 9, Math.max(22, Math.round(width * 0.18)), Math.min(48, width - 56, Math.round(width * 0.33)));
}

function stepsPane(state: State, size: Size): Pane {
  const steps = shownSteps(state);
  const step = selectedStep(state);
  const index = step ? steps.indexOf(step) : -1;
  const idWidth = Math.min(
    8,
    steps.reduce((most, { id }) => Math.max(most, isErrandId(id) ? 0 : id.length), 0),
  );
  const hint = steps.length > inside(size).height && `${index + 1} of ${steps.length}`;
  return listPane(
    { ...size, id: 'steps', title: 'Steps', aside: state.filter && accent(`"${state.filter}"`), hint },
    {
      items: steps,
      selected: index,
      select: ({ id }) => selectStep(id),
      draw: (step) => [
        {
          lead: [stepMark(state, step), ' ', isErrandId(step.id) ? special(step.id) : fit(dim(step.id), idWidth), ' '],
          body: step.status === 'skipped' || step.status === 'parked' ? dim(step.title) : step.title,
        },
      ],
      empty: 'No step matches. Esc clears the filter.',
    },
  );
}

/** The card, with whatever is working on it or last did. */
function detail(state: State, subject: Subject, size: Size): Layout {
  const { width, height } = size;
  const { station } = state;
  const gate = station === undefined || station === GATES ? runningGate(state, subject.step.id) : undefined;
  const run = latestRun(state, subject.step.id, station === GATES ? undefined : station);
  const tail = (size: Size) => {
    if (gate) return gatePane(state, gate, size);
    if (!run) return undefined;
    const head = size.height >= 9 && isLive(state, run) ? todoNow(state, run) : [];
    return outputPane(state, run, { ...size, id: 'tail' }, head);
  };
  if (!(gate || run) || height < 14) return cardPane(state, subject, size);
  if (width >= 140) {
    const half = Math.floor(width / 2);
    const log = height >= 36 ? Math.floor(height * 0.4) : 0;
    const { id } = subject.step;
    const remarks =
      log > 0 && remarksPane(state, { id: `remarks ${id}`, title: 'Routing', width: half, height: log }, { step: id });
    const card = cardPane(state, subject, { width: half, height: height - log });
    const side = { width: width - half, height };
    return beside(stacked(card, remarks), (!gate && run && workerTiles(state, run, side)) || tail(side));
  }
  const top = Math.round(height * cardShare(subject, height));
  return stacked(cardPane(state, subject, { width, height: top }), tail({ width, height: height - top }));
}

/** How much of the height the card takes from the worker below it. */
function cardShare({ errand, step }: Subject, height: number): number {
  // An errand has little to show but its worker, until that has answered.
  if (errand && step.status === 'active') return 0.45;
  return step.status === 'done' || height < 24 ? 0.66 : 0.6;
}
