import { lastCall } from '../../base/last-call.ts';
import type { Text } from '../../base/styled/style.ts';
import { dialogPane } from '../dialogs/dialog.ts';
import { type Layout, type Pane, panesOf } from '../panes/pane.ts';
import type { State } from '../state.ts';
import { viewOf } from '../views/registry.ts';
import { bannerRows } from './banners.ts';
import { headerRows } from './header.ts';
import { whyRows } from './why.ts';

export const LEAST = { width: 60, height: 16 };

const FOOTER_ROWS = 1;
const LEAST_VIEW_ROWS = 5;

export const isTooSmall = ({ size }: State): boolean => size.width < LEAST.width || size.height < LEAST.height;

/** All but the footer. The view gets the rows that the rest leave. */
export const bodyOf = lastCall((state: State): { top: Text[]; layout?: Layout; sheet?: Pane; why: Text[] } => {
  const { width } = state.size;
  const top = [...headerRows(state), ...bannerRows(state)];
  const why = whyRows(state);
  const room = state.size.height - top.length - why.length - FOOTER_ROWS;
  const sheet = state.dialog && dialogPane(state, state.dialog, { width, height: room });
  const height = room - (sheet?.height ?? 0);
  if (sheet && height < LEAST_VIEW_ROWS) return { top: [...top, ...Array(height).fill('')], sheet, why };
  return { top, layout: viewOf(state).layout(state, { width, height }), sheet, why };
});

/** The panes that can take the arrows, and the one that has them. */
export function focusOf(state: State): { panes: Pane[]; pane?: Pane } {
  const { layout } = bodyOf(state);
  const panes = layout ? panesOf(layout).filter(({ move }) => move) : [];
  return { panes, pane: panes.find((pane) => focusName(pane) === state.focus[state.view]) ?? panes[0] };
}

/** What scrolls while a dialog is open: its own text, or the page above one that has none. */
export function readingPane(state: State): Pane | undefined {
  const { pane } = focusOf(state);
  return state.dialog?.intro ? bodyOf(state).sheet : pane?.find && pane;
}

/** A pane's ID may go on to name what it shows; the focus stays with the pane whatever that is. */
export const focusName = ({ id }: Pane): string => id.split(' ')[0] ?? id;
