import type { Change, State } from './state.ts';

/** Goes to a view, so that Esc comes back. */
export function enter(state: State, view: string): Change {
  const { step, station, run } = state;
  const all = [...state.trail, { view: state.view, step, station, run }];
  const before = all.findIndex((place) => place.view === view);
  return { view, trail: before < 0 ? all : all.slice(0, before), search: '' };
}

export const back = ({ trail }: State): Change => ({
  view: 'board',
  ...trail.at(-1),
  trail: trail.slice(0, -1),
  search: '',
});

/** Shows a text in the reader. */
export const read = (
  state: State,
  title: string,
  lines: NonNullable<State['reading']>['lines'],
  tab?: string,
): Change => ({
  ...enter(state, 'reader'),
  reading: { title, lines, tab },
  places: { ...state.places, reader: undefined },
});

/** Selects an entry of a list. `detail` is the pane that shows it, which starts from its top again. */
export const choose = (state: State, list: string, id: string, detail = list): Change => ({
  chosen: { ...state.chosen, [list]: id },
  places: { ...state.places, [detail]: undefined },
});

/** The index of the selected entry, which stays selected while others come and go. */
export const chosenIndex = <Item>(state: State, list: string, items: readonly Item[], idOf: (item: Item) => string) =>
  Math.max(
    0,
    items.findIndex((item) => idOf(item) === state.chosen[list]),
  );
