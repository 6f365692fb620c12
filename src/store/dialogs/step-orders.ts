// What the Human is asked before an order about one step is given.

import { listOf, the } from '../../base/text.ts';
import { isSteerable } from '../../harness/registry.ts';
import { command } from '../command.ts';
import { hint } from '../feedback.ts';
import { liveRunsOf, roleTitle } from '../parts/runs.ts';
import type { Change, State } from '../state.ts';
import { type Option, open } from './dialog.ts';

export const rejectStep = (step: string): Change =>
  open({
    title: `Reject ${step}`,
    tone: 'warn',
    intro: ['Its commit stays. The step reopens, and its next worker gets your reason as a finding.'],
    input: { label: 'Why', placeholder: 'what is wrong with it' },
    words: { enter: 'reject' },
    submit: (dashboard, why) =>
      why
        ? command(dashboard, 'reject', '--', step, why)
        : dashboard.setState(hint(`${step} was not rejected: that needs a reason.`)),
  });

export function sendNote(state: State, step: string): Change {
  const slot = liveRunsOf(state, step)[0]?.slot;
  const steered = slot && isSteerable(slot, state.files.config.harnesses[slot.harness]);
  const obstacle = slot ? `${slot.harness} cannot be steered` : 'No worker is running';
  return open({
    title: `A note for ${step}`,
    intro: [
      steered ? 'The worker reads it before its next request.' : `${obstacle}, so the note waits for the next launch.`,
    ],
    input: { label: 'Note', placeholder: 'what it should know' },
    words: { enter: 'send' },
    submit: (dashboard, text) => text && command(dashboard, 'note', '--', step, text),
  });
}

export const dropErrand = (id: string): Change =>
  confirmEnding(`Drop ${id}?`, {
    label: 'Drop it',
    detail: 'the plan stays as it is',
    run: (dashboard) => command(dashboard, 'skip', '--', id),
  });

export function stopWorkers(state: State, step: string): Change {
  const workers = liveRunsOf(state, step).map(({ sitting, role }) =>
    sitting ? 'the council' : the(roleTitle(state, role)),
  );
  return confirmEnding(`Stop ${listOf([...new Set(workers)])} of ${step}?`, {
    label: 'Stop it',
    detail: 'the work so far is kept',
    run: (dashboard) => command(dashboard, 'stop', '--', step),
  });
}

const confirmEnding = (title: string, ending: Option): Change =>
  open({ title, tone: 'warn', options: () => [ending, { label: 'Let it go on', run() {} }] });
