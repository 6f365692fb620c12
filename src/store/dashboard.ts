import { createStore } from 'zustand/vanilla';
import type { Size } from './panes/pane.ts';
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
    focus: {},
    places: {},
    chosen: {},
    filter: '',
    search: '',
    typed: [],
    lastKeyAt: Date.now(),
    awaySince: readLastLook(project),
  }));
  return { ...store, host };
}
