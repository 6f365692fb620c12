import { useState } from 'react';
import { listOf } from '../../src/base/text.ts';
import { resolveSlots } from '../../src/config/models.ts';
import { describeSlot } from '../../src/config/slot.ts';
import { pause, setBackup } from '../../src/store/actions/work.ts';
import { roleTitle } from '../../src/store/selectors/runs.ts';
import { rolesThatWouldWait } from '../../src/store/selectors/slots.ts';
import { openDialog } from '../../src/store/slices/dialog.ts';
import type { Dashboard } from '../../src/store/state.ts';
import { useStoreApi } from '../hooks/index.ts';
import { Dialog, type Option } from './Dialog.tsx';

const leave = ({ host }: Dashboard) =>
  host.quit('The work goes on. `pitwall` shows it again, and `pitwall pause` stops it.');

const leaving = (dashboard: Dashboard) => ({ keys: { 'ctrl+c': () => leave(dashboard) }, hints: { esc: 'stay' } });

export function Quit() {
  const dashboard = useStoreApi();
  const { getState, setState, host } = dashboard;
  const leaveRunning = () =>
    rolesThatWouldWait(getState()).length ? setState(openDialog({ kind: 'beforeYouGo' })) : leave(dashboard);
  const pauseAndQuit = (now: boolean) => async () => {
    if (await pause(dashboard, { now }))
      host.quit(`${now ? 'Stopped' : 'Pausing after the running workers'}. \`pitwall run\` goes on.`);
  };
  const options = [
    { label: 'Leave it running', detail: 'it needs no terminal', run: leaveRunning },
    { label: 'Pause after this worker', detail: 'it finishes first', run: pauseAndQuit(false) },
    { label: 'Stop now', detail: 'the work so far is kept', run: pauseAndQuit(true) },
  ];
  return <Dialog title="Quit · work is running" options={options} {...leaving(dashboard)} />;
}

export function BeforeYouGo() {
  const dashboard = useStoreApi();
  // As it was when the dialog opened, so that no option moves under the pointer.
  const [state] = useState(dashboard.getState);
  const roles = rolesThatWouldWait(state);
  const allow = (roles: string[]): Option => ({
    label: `Always use the backup for ${listOf(roles.map((role) => roleTitle(state, role)))}`,
    detail: listOf([
      ...new Set(roles.flatMap((role) => resolveSlots(state.files.config, role).backup ?? []).map(describeSlot)),
    ]),
    async run() {
      for (const role of roles) if (!(await setBackup(dashboard, role, 'always'))) return;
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
