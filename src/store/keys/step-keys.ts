// Keys that act on the selected step, shared by the views that have one.

import { isErrandId } from '../../memory/errands.ts';
import { stepsPath } from '../../memory/paths.ts';
import { editableOf } from '../../policy/errands/documents.ts';
import { command } from '../command.ts';
import { amend } from '../dialogs/answer.ts';
import { dropErrand, rejectStep, sendNote, stopWorkers } from '../dialogs/step-orders.ts';
import { edit } from '../edit.ts';
import { enter } from '../navigation.ts';
import { moveStation } from '../parts/loop.ts';
import { latestRun, liveRunsOf } from '../parts/runs.ts';
import { noStep, selected, selectedStep, selectStep } from '../parts/selection.ts';
import type { State } from '../state.ts';
import type { Key } from './key.ts';

const stepId = (state: State): string => selectedStep(state)?.id ?? '';

export const ROLE_KEYS: Key[] = [
  {
    keys: ['['],
    help: "The step's role before.",
    unless: noStep,
    run: ({ setState }, state) => setState(moveStation(state, -1)),
  },
  {
    keys: [']'],
    label: 'role',
    help: "The step's next role.",
    unless: noStep,
    run: ({ setState }, state) => setState(moveStation(state, 1)),
  },
];

export const SLOTS_KEY: Key = {
  keys: ['m'],
  label: ({ station }) => station !== undefined && 'model',
  help: "That role's slots, in Models.",
  run({ setState }, state) {
    const { roles } = state.files.config;
    const role = [state.station, latestRun(state, stepId(state))?.role].find((name) => name && roles.has(name));
    setState({ ...enter(state, 'models'), chosen: { ...state.chosen, models: role, slot: 'primary' } });
  },
};

export const DIFF_KEY: Key = {
  keys: ['d'],
  label: (state) => !isErrandId(stepId(state)) && 'diff',
  help: "The step's changes and gate logs.",
  unless: noStep,
  run: ({ setState }, state) =>
    setState({ ...enter(state, 'diff'), step: stepId(state), chosen: { ...state.chosen, diff: undefined } }),
};

export const STORY_KEYS: Key[] = [
  {
    keys: ['W'],
    help: 'Why the step stands where it does, with its route and its handoff notes.',
    unless: noStep,
    run: (dashboard, state) => command(dashboard, 'why', '--', stepId(state)),
  },
  {
    keys: ['t'],
    label: (state) => selectedStep(state)?.status === 'done' && 'trace',
    help: "The step's trace: its events, what it made, and which run made each thing.",
    unless: noStep,
    run: (dashboard, state) => command(dashboard, 'trace', '--', stepId(state)),
  },
];

export const FOLLOW_KEY: Key = {
  keys: ['c'],
  label: ({ step }) => step !== undefined && 'follow',
  help: 'Follow the live step again.',
  run: ({ setState }) => setState({ ...selectStep(undefined), filter: '' }),
};

export const EDIT_KEY: Key = {
  keys: ['e'],
  label: 'edit',
  help: "Open the card or the errand's proposal in your editor; or the broken file, if there is one.",
  run(dashboard, state) {
    const proposed = state.status.questions.find(
      (question) => question.step === stepId(state) && editableOf(state.files.state, question) !== undefined,
    );
    return proposed && !state.problem
      ? amend(dashboard, proposed)
      : edit(dashboard, stepsPath(state.setup.project), selected(state)?.card.line || 1);
  },
};

export const REJECT_KEY: Key = {
  keys: ['x'],
  label: (state) => (isErrandId(stepId(state)) ? 'drop' : 'reject'),
  help: 'Reject a finished step: it reopens, with your reason as a finding. Or drop an errand.',
  unless: (state) =>
    selectedStep(state)?.status !== 'done' && !isErrandId(stepId(state)) && 'Only a finished step can be rejected.',
  run({ setState }, state) {
    const step = stepId(state);
    setState(isErrandId(step) ? dropErrand(step) : rejectStep(step));
  },
};

export const NOTE_KEY: Key = {
  keys: ['i'],
  label: 'note',
  help: "Send a note to the step's worker, or keep it for the next one.",
  unless: (state) =>
    !['active', 'waiting'].includes(selectedStep(state)?.status ?? '') && 'Only a step in progress takes a note.',
  run: ({ setState }, state) => setState(sendNote(state, stepId(state))),
};

export const STOP_KEY: Key = {
  keys: ['x'],
  label: 'stop',
  help: "Stop the step's worker. Its work is kept.",
  unless: (state) => liveRunsOf(state, stepId(state)).length === 0 && 'No worker is running on this step.',
  run: ({ setState }, state) => setState(stopWorkers(state, stepId(state))),
};
