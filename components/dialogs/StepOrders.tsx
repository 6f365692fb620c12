// What the Human is asked before an order about one step is given.

import { listOf, the } from '../../src/base/text.ts';
import { perform } from '../../src/store/actions/perform.ts';
import { liveRunsOf, roleTitle } from '../../src/store/selectors/runs.ts';
import { canBeSteered } from '../../src/store/selectors/slots.ts';
import { hint } from '../../src/store/slices/feedback.ts';
import { useDashboard, useStoreApi } from '../hooks/index.ts';
import { Dialog, type Option } from './Dialog.tsx';

export function RejectStep({ step }: { step: string }) {
  const dashboard = useStoreApi();
  function reject(why: string) {
    if (!why) return dashboard.setState(hint(`${step} was not rejected: that needs a reason.`));
    return perform(dashboard, `reject ${step} ${why}`, (api, project) => api.rejectStep(project, { step, why }));
  }
  return (
    <Dialog
      title={`Reject ${step}`}
      tone="warn"
      intro={['Its commit stays. The step reopens, and its next worker gets your reason as a finding.']}
      input={{ label: 'Why', placeholder: 'what is wrong with it' }}
      hints={{ enter: 'reject' }}
      onSubmit={reject}
    />
  );
}

export function SendNote({ step }: { step: string }) {
  const dashboard = useStoreApi();
  const slot = useDashboard((state) => liveRunsOf(state, step)[0]?.slot);
  const isSteered = useDashboard((state) => slot && canBeSteered(state, slot));
  const obstacle = slot ? `${slot.harness} cannot be steered` : 'No worker is running';
  const send = (text: string) =>
    text && perform(dashboard, `note ${step} ${text}`, (api, project) => api.sendNote(project, { step, text }));
  return (
    <Dialog
      title={`A note for ${step}`}
      intro={[
        isSteered
          ? 'The worker reads it before its next request.'
          : `${obstacle}, so the note waits for the next launch.`,
      ]}
      input={{ label: 'Note', placeholder: 'what it should know' }}
      hints={{ enter: 'send' }}
      onSubmit={send}
    />
  );
}

export function DropErrand({ step }: { step: string }) {
  const dashboard = useStoreApi();
  const run = () => perform(dashboard, `skip ${step}`, (api, project) => api.skipStep(project, { step }));
  return <ConfirmEnding title={`Drop ${step}?`} label="Drop it" detail="the plan stays as it is" run={run} />;
}

export function StopWorkers({ step }: { step: string }) {
  const dashboard = useStoreApi();
  const workers = useDashboard((state) =>
    liveRunsOf(state, step).map(({ sitting, role }) => (sitting ? 'the council' : the(roleTitle(state, role)))),
  );
  const title = `Stop ${listOf([...new Set(workers)]) || 'the worker'} of ${step}?`;
  const run = () => perform(dashboard, `stop ${step}`, (api, project) => api.stopStep(project, { step }));
  return <ConfirmEnding title={title} label="Stop it" detail="the work so far is kept" run={run} />;
}

function ConfirmEnding({ title, ...ending }: Option & { title: string }) {
  return <Dialog title={title} tone="warn" options={[ending, { label: 'Let it go on' }]} />;
}
