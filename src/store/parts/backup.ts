import { slotsOf } from '../../config/models.ts';
import { liveSlot } from '../../policy/slots.ts';
import { command } from '../command.ts';
import type { Dashboard, State } from '../state.ts';
import { roleTitle } from './runs.ts';

/** Whether the role's next launch uses its backup, by a switch or after a failure in some step. */
export const isOnBackup = ({ files }: State, role: string): boolean =>
  [undefined, ...files.state.jobs].some((job) => liveSlot(files, role, job)?.backup);

/** Whether the Human has given a standing yes to the role's backup. */
export const isAlways = ({ files }: State, role: string): boolean => files.state.backupAlways.includes(role);

export const noBackup = (state: State, role: string): string | false =>
  !slotsOf(state.files.config, role).backup && `${roleTitle(state, role)} has no backup. Choose one in Models (4).`;

export const toggleBackup = (dashboard: Dashboard, role: string) =>
  command(dashboard, 'backup', role, isOnBackup(dashboard.getState(), role) ? 'off' : 'on');
