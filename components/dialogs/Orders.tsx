// What the user is asked before an order about one step, and before quitting.

import { useState } from 'react';
import { union } from '../../src/base/data.ts';
import { listOf, the } from '../../src/base/text.ts';
import { describeSlot, resolveSlots } from '../../src/config/models.ts';
import { changeBackup, pauseWork, runCommand, start } from '../../src/store/actions/run-command.ts';
import type { Dashboard } from '../../src/store/dashboard.ts';
import { conditionOf } from '../../src/store/selectors/condition.ts';
import { partingWords } from '../../src/store/selectors/outlook.ts';
import { liveRunsOf, roleTitle } from '../../src/store/selectors/runs.ts';
import { canBeSteered, rolesThatWouldWait } from '../../src/store/selectors/slots.ts';
import { openDialog } from '../../src/store/slices/dialog.ts';
import { useDashboard, useStoreApi } from '../hooks/index.ts';
import { Dialog, type DialogOption } from './Dialog.tsx';

export function SendNote({ step }: { step: string }) {
  const dashboard = useStoreApi();
  const slot = useDashboard((state) => liveRunsOf(state, step)[0]?.slot);
  const isSteered = useDashboard((state) => slot && canBeSteered(state, slot));
  const obstacle = slot ? `${slot.harness} cannot be steered` : 'No worker is running';
  const waits = `${obstacle}, so the note waits for the next launch.`;
  const send = (text: string) =>
    text && runCommand(dashboard, `note ${step} ${text}`, (api, project) => api.sendNote(project, { step, text }));
  return (
    <Dialog
      title={`A note for ${step}`}
      intro={[isSteered ? 'The worker reads it before its next request.' : waits]}
      input={{ label: 'Note', placeholder: 'what it should know' }}
      hints={{ enter: 'send' }}
      onSubmit={send}
    />
  );
}

export function DropErrand({ step }: { step: string }) {
  const dashboard = useStoreApi();
  const run = () => runCommand(dashboard, `skip ${step}`, (api, project) => api.skipStep(project, { step }));
  return <ConfirmEnding title={`Drop ${step}?`} label="Drop it" detail="the plan stays as it is" run={run} />;
}

export function StopWorkers({ step }: { step: string }) {
  const dashboard = useStoreApi();
  const workers = useDashboard((state) =>
    liveRunsOf(state, step).map(({ sitting, role }) => (sitting ? 'the council' : the(roleTitle(state, role)))),
  );
  const title = `Stop ${listOf([...new Set(workers)]) || 'the worker'} of ${step}?`;
  const run = () => runCommand(dashboard, `stop ${step}`, (api, project) => api.stopStep(project, { step }));
  return <ConfirmEnding title={title} label="Stop it" detail="the work so far is kept" run={run} />;
}

function ConfirmEnding({ title, ...ending }: DialogOption & { title: string }) {
  return <Dialog title={title} tone="warn" options={[ending, { label: 'Let it go on' }]} />;
}

const leave = ({ host, getState }: Dashboard) => host.quit(partingWords(getState()));

const leaving = (dashboard: Dashboard) => ({ keys: { 'ctrl+c': () => leave(dashboard) }, hints: { esc: 'stay' } });

export function Quit() {
  const dashboard = useStoreApi();
  const { getState, setState } = dashboard;
  const condition = useDashboard(conditionOf);
  // The options are those of when it opened, so that none moves under the pointer.
  const [opened] = useState<typeof condition>(condition);
  const leaveRunning = () =>
    conditionOf(getState()) !== 'pausing' && rolesThatWouldWait(getState()).length
      ? setState(openDialog({ kind: 'beforeYouGo' }))
      : leave(dashboard);
  const thenLeave = (order: () => Promise<boolean>) => async () => (await order()) && leave(dashboard);
  const pause = thenLeave(() => pauseWork(dashboard));
  const stop = {
    label: 'Stop now',
    detail: 'the work so far is kept',
    run: thenLeave(() => pauseWork(dashboard, { now: true })),
  };
  const resume = async () => (await start(dashboard)) && leaveRunning();

  const waiting = [
    {
      label: `Leave it ${opened === 'watching' ? 'watching' : 'waiting'}`,
      detail: 'it needs no terminal',
      run: leaveRunning,
    },
    { label: 'Pause', detail: 'nothing starts until you resume', run: pause },
  ];
  const options: Partial<Record<typeof condition, DialogOption[]>> = {
    running: [
      { label: 'Leave it running', detail: 'it needs no terminal', run: leaveRunning },
      { label: 'Pause after this worker', detail: 'it finishes first', run: pause },
      stop,
    ],
    pausing: [
      { label: 'Let it pause', detail: 'the work in hand finishes first', run: () => leave(dashboard) },
      { label: 'Resume, and leave it running', detail: 'it needs no terminal', run: resume },
      stop,
    ],
  };
  const title = `Quit · ${STANDINGS[condition] ?? condition}`;
  return <Dialog title={title} options={options[opened] ?? waiting} {...leaving(dashboard)} />;
}

const STANDINGS: Partial<Record<ReturnType<typeof conditionOf>, string>> = {
  running: 'work is running',
  pausing: 'the work is pausing',
  watching: 'it watches for new cards',
  waiting: 'the work waits for a model',
  'needs you': 'the work waits for you',
};

export function BeforeYouGo() {
  const dashboard = useStoreApi();
  // As it was when the dialog opened, so that no option moves under the pointer.
  const [state] = useState(dashboard.getState);
  const roles = rolesThatWouldWait(state);
  const backupOf = (role: string) => resolveSlots(state.files.config, role).backup ?? [];
  const allow = (roles: string[]): DialogOption => ({
    label: `Always use the backup for ${listOf(roles.map((role) => roleTitle(state, role)))}`,
    detail: listOf(union(roles.flatMap(backupOf).map(describeSlot))),
    async run() {
      for (const role of roles) if (!(await changeBackup(dashboard, role, 'always'))) return;
      leave(dashboard);
    },
  });
  const each = roles.length > 1 ? roles.map((role) => allow([role])) : [];
  return (
    <Dialog
      title="Before you go"
      intro={['If a model fails while you are away, its step waits for it or for you. A standing yes keeps it moving.']}
      options={[{ label: 'Just leave', run: () => leave(dashboard) }, allow(roles), ...each]}
      {...leaving(dashboard)}
    />
  );
}
