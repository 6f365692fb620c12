// Keys that act on the selected step, shared by the views that have one.

import { FileError } from '../../base/errors.ts';
import { listOf, the } from '../../base/text.ts';
import { isSteerable } from '../../harness/registry.ts';
import { isErrandId } from '../../memory/errands.ts';
import { stepsPath } from '../../memory/paths.ts';
import { editableOf } from '../../policy/errands/documents.ts';
import { command } from '../command.ts';
import { amend } from '../dialogs/answer.ts';
import { open } from '../dialogs/dialog.ts';
import { enter, hint } from '../navigation.ts';
import { moveStation } from '../parts/loop.ts';
import { latestRun, liveRuns, roleTitle } from '../parts/runs.ts';
import { noStep, selected, selectedStep, selectStep } from '../parts/selection.ts';
import type { Dashboard, State } from '../state.ts';
import type { Key } from './key.ts';

const stepId = (state: State): string => selectedStep(state)?.id ?? '';

const workerOf = (state: State) => liveRuns(state).find(({ step }) => step === stepId(state));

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

export async function edit({ host, getState, setState }: Dashboard, file: string, line = 1): Promise<void> {
  const { problem } = getState();
  const place = problem instanceof FileError ? problem.problem : { file, line };
  const status = await host.edit(place.file, place.line);
  setState(status === 0 ? {} : hint(`The editor ended with status ${status}. Set $EDITOR to one that is installed.`));
}

export const REJECT_KEY: Key = {
  keys: ['x'],
  label: (state) => (isErrandId(stepId(state)) ? 'drop' : 'reject'),
  help: 'Reject a finished step: it reopens, with your reason as a finding. Or drop an errand.',
  unless: (state) =>
    selectedStep(state)?.status !== 'done' && !isErrandId(stepId(state)) && 'Only a finished step can be rejected.',
  run({ setState }, state) {
    const step = stepId(state);
    if (isErrandId(step)) return setState(dropErrand(step));
    setState(
      open({
        title: `Reject ${step}`,
        tone: 'warn',
        intro: ['Its commit stays. The step reopens, and its next worker gets your reason as a finding.'],
        input: { label: 'Why', placeholder: 'what is wrong with it' },
        words: { enter: 'reject' },
        submit: (dashboard, why) =>
          why
            ? command(dashboard, 'reject', '--', step, why)
            : setState(hint(`${step} was not rejected: that needs a reason.`)),
      }),
    );
  },
};

const dropErrand = (id: string) =>
  open({
    title: `Drop ${id}?`,
    tone: 'warn',
    options: () => [
      { label: 'Drop it', detail: 'the plan stays as it is', run: (dashboard) => command(dashboard, 'skip', '--', id) },
      { label: 'Let it go on', run() {} },
    ],
  });

export const NOTE_KEY: Key = {
  keys: ['i'],
  label: 'note',
  help: "Send a note to the step's worker, or keep it for the next one.",
  unless: (state) =>
    !['active', 'waiting'].includes(selectedStep(state)?.status ?? '') && 'Only a step in progress takes a note.',
  run({ setState }, state) {
    const step = stepId(state);
    const slot = workerOf(state)?.slot;
    const steered = slot && isSteerable(slot, state.files.config.harnesses[slot.harness]);
    const waits = `${slot ? `${slot.harness} cannot be steered` : 'No worker is running'}, so the note waits for the next launch.`;
    setState(
      open({
        title: `A note for ${step}`,
        intro: [steered ? 'The worker reads it before its next request.' : waits],
        input: { label: 'Note', placeholder: 'what it should know' },
        words: { enter: 'send' },
        submit: (dashboard, text) => text && command(dashboard, 'note', '--', step, text),
      }),
    );
  },
};

export const STOP_KEY: Key = {
  keys: ['x'],
  label: 'stop',
  help: "Stop the step's worker. Its work is kept.",
  unless: (state) => !workerOf(state) && 'No worker is running on this step.',
  run({ setState }, state) {
    const step = stepId(state);
    const workers = liveRuns(state).flatMap((run) =>
      run.step !== step ? [] : run.sitting ? 'the council' : the(roleTitle(state, run.role)),
    );
    setState(
      open({
        title: `Stop ${listOf([...new Set(workers)])} of ${step}?`,
        tone: 'warn',
        options: () => [
          {
            label: 'Stop it',
            detail: 'the work so far is kept',
            run: (dashboard) => command(dashboard, 'stop', '--', step),
          },
          { label: 'Let it go on', run() {} },
        ],
      }),
    );
  },
};
