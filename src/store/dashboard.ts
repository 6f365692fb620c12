import { createStore } from 'zustand/vanilla';
import { askWish } from './dialogs/new-work.ts';
import type { Size } from './panes/pane.ts';
import { hasNoPlan } from './parts/condition.ts';
import { Evidence } from './sources/evidence.ts';
import { History } from './sources/history.ts';
import { readLastLook } from './sources/last-look.ts';
import { readWorld } from './sources/world.ts';
import type { Dashboard, Host, Setup, State } from './state.ts';

/** Throws a FileError if the files cannot be read, as there is no good state to show yet. */
export function createDashboard(setup: Setup, size: Size, host: Host): Dashboard {
  const { project } = setup;
  const store = createStore<State>((set) => ({
    ...readWorld(project),
    setup,
    size,
    history: new History(project),
    evidence: new Evidence(project, () => set({})),
    view: 'board',
    trail: [],
    focus: { main: 'conversation' },
    places: {},
    chosen: {},
    filter: '',
    search: '',
    typed: [],
    drafts: { wish: setup.wish },
    lastKeyAt: Date.now(),
    awaySince: readLastLook(project),
  }));
  if (setup.wish !== undefined && hasNoPlan(store.getState())) store.setState(askWish);
  return { ...store, host };
}
