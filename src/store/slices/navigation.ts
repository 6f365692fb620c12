import type { Change, State } from '../state.ts';

export interface Navigation {
  view: string;
  /** The views that Esc goes back through, each with what was selected there. */
  trail: Pick<Navigation, 'view' | 'step' | 'station' | 'run'>[];
  /** By view, the pane that has the arrows. By pane, how far it has scrolled, or which entry is selected. */
  focus: Record<string, string | undefined>;
  scrolled: Record<string, ScrollPosition | undefined>;
  chosen: Record<string, string | undefined>;
  /** The selected step, and the place in its loop. With none, the live one. */
  step?: string;
  station?: string;
  /** The run in the Worker view. With none, it follows the selected step. */
  run?: string;
  reading?: Reading;
  filter: string;
  search: string;
  /** Whether a pane in sight can be searched. */
  isSearchable: boolean;
}

/** The first row in sight. `found` is the line that a search last stopped at. */
export interface ScrollPosition {
  /** What the pane showed then. With something else in it, it starts afresh. */
  subject?: string;
  line: number;
  row: number;
  found?: number;
}

/** What the reader shows. */
export type Reading = { title: string } & (
  | { kind: 'text' | 'markdown'; text: string }
  | { kind: 'assignment'; run: string }
  | { kind: 'warnings' }
  | { kind: 'help'; sections: { title: string; about?: string; keys: { keys: string[]; help: string }[] }[] }
);

export const AT_START: Navigation = {
  view: 'board',
  trail: [],
  focus: {},
  scrolled: {},
  chosen: {},
  filter: '',
  search: '',
  isSearchable: false,
};

export const show = (view: string): Change => ({ view, trail: [], search: '' });

/** Goes to a view, so that Esc comes back. */
export function enter(state: State, view: string): Change {
  const { step, station, run } = state;
  const all = [...state.trail, { view: state.view, step, station, run }];
  const before = all.findIndex((place) => place.view === view);
  return { view, trail: before < 0 ? all : all.slice(0, before), search: '' };
}

export const back = ({ trail }: State): Change => ({ ...show('board'), ...trail.at(-1), trail: trail.slice(0, -1) });

export const read = (state: State, reading: Reading): Change => ({
  ...enter(state, 'reader'),
  ...scrollTo('reader')(state),
  reading,
});

/** With no step, the selection follows the work again. */
export const selectStep = (step?: string): Change => ({ step, station: undefined, run: undefined });

export const choose = (list: string, id?: string) => (state: State) => ({ chosen: { ...state.chosen, [list]: id } });

export const focusOn = (pane?: string) => (state: State) => ({ focus: { ...state.focus, [state.view]: pane } });

export const scrollTo = (pane: string, position?: ScrollPosition) => (state: State) => ({
  scrolled: { ...state.scrolled, [pane]: position },
});

/** The selected entry, which stays selected while others come and go. */
export const chosenIn = <Item extends { id: string }>(state: State, list: string, items: readonly Item[]) =>
  items.find(({ id }) => id === state.chosen[list]) ?? items[0];
