import { createStore } from 'zustand/vanilla';
import { hasNoPlan } from './selectors/condition.ts';
import { openDialog } from './slices/dialog.ts';
import { AT_START } from './slices/navigation.ts';
import { JournalSource } from './sources/journal.ts';
import { readLastLook } from './sources/last-look.ts';
import { readWorld } from './sources/world.ts';
import type { Dashboard, Host, Setup, State } from './state.ts';

/** Throws a FileError if the files cannot be read, as there is no good state to show yet. */
export function createDashboard(setup: Setup, host: Host): Dashboard {
  const { project, banner, wish } = setup;
  const journal = new JournalSource(project);
  const store = createStore<State>(() => ({
    ...readWorld(project),
    ...AT_START,
    project,
    banner,
    journal: journal.snapshot(),
    advice: {},
    outputs: {},
    resources: {},
    rechecked: false,
    typed: [],
    drafts: { wish },
    inputs: 0,
    lastInputAt: Date.now(),
    awaySince: readLastLook(project),
  }));
  if (wish !== undefined && hasNoPlan(store.getState())) store.setState(openDialog({ kind: 'wish' }));
  return { ...store, setup, host, journal, panes: new Set(), loadApi: () => import('./actions/api.ts') };
}
