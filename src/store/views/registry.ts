import type { State } from '../state.ts';
import * as all from './all.ts';
import type { View } from './view.ts';

const placeOf = ({ opens, name }: View): string => opens?.[0] ?? name;

/** Those with a tab come first, by their digit. */
export const VIEWS: View[] = Object.values(all).sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));

export const viewOf = (state: State): View => VIEWS.find(({ name }) => name === state.view) ?? all.board;
