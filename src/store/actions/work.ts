// Starting, pausing and leaving the work, and the backups that keep it moving.

import { describeSlot, type Slot } from '../../config/slot.ts';
import { isWorking } from '../selectors/condition.ts';
import { isOnBackup } from '../selectors/slots.ts';
import { openDialog, type SlotName } from '../slices/dialog.ts';
import type { Action, Api, Dashboard } from '../state.ts';
import { perform, type Reply } from './perform.ts';

export const start = (dashboard: Dashboard, { watch = false } = {}) =>
  perform(dashboard, watch ? 'run --watch' : 'run', async (api, project, observer) => {
    await api.startWork(project, { watch }, observer);
    return { notice: watch ? 'Watching for new cards until you pause.' : 'Running.' };
  });

export const pause = (dashboard: Dashboard, { now = false } = {}) =>
  perform(dashboard, now ? 'pause --now' : 'pause', async (api, project, observer) => {
    const waits = !now && isWorking(dashboard.getState());
    await api.pause(project, { now }, observer);
    return {
      notice: waits
        ? 'Pausing after the running workers. `P` stops at once.'
        : 'Paused, with all work kept. `s` goes on.',
    };
  });

export const setBackup = (dashboard: Dashboard, role: string, use: Parameters<Api['setBackup']>[1]['use']) =>
  perform(dashboard, `backup ${role} ${use}`, (api, project) => api.setBackup(project, { role, use }));

export const toggleBackup = (dashboard: Dashboard, role: string) =>
  setBackup(dashboard, role, isOnBackup(dashboard.getState(), role) ? 'off' : 'on');

export const setModel = (dashboard: Dashboard, { role, which }: SlotName, slot: Slot) =>
  perform(dashboard, `model ${role} ${describeSlot(slot)}`, (api, project) => {
    const { title } = api.setModel(project, { role, which, choice: { kind: 'slot', slot } });
    return { notice: `${title}'s ${which} is now ${describeSlot(slot)}. It applies at the next launch.` };
  });

/** The errand itself is on the screen, so the reply need not repeat it. */
export function errandReply(errand: Awaited<ReturnType<Api['ask']>>): Reply {
  if (errand.kind === 'card-added') return errand;
  return { notice: errand.kind === 'errand-given' ? `${errand.id} has begun.` : `${errand.id} goes on.` };
}

export const quit: Action = ({ host, setState }, state) => {
  if (state.banner) host.quit();
  else if (isWorking(state)) setState(openDialog({ kind: 'quit' }));
  else host.quit(state.engine === 'up' ? state.status.reason : undefined);
};
