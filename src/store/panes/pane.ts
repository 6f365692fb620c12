import type { Line } from '../../base/styled/lines.ts';
import type { Style, Text } from '../../base/styled/style.ts';
import type { Change } from '../state.ts';

export interface Size {
  width: number;
  height: number;
}

/** A box, measured with its border. */
export interface Frame extends Size {
  /** Names its place in the text, and its focus. */
  id: string;
  title: Text;
  /** In the top border, and in the bottom one, at the right. */
  aside?: Text;
  hint?: Text;
  tone?: Style;
}

export interface Pane extends Frame {
  rows: Line[];
  /** The part of the content that is in sight, as fractions, when that is not all of it. */
  sight?: { from: number; to: number };
  /** What arrows and the wheel do. A pane without it takes no focus. */
  move?(rows: number): Change;
  /** The next place with this text, if there is one. */
  find?(text: string, direction: 1 | -1): Change | undefined;
}

export type Layout = Pane | { direction: 'row' | 'column'; parts: Layout[] };

type Part = Layout | false | undefined;

export const beside = (...parts: Part[]): Layout => ({ direction: 'row', parts: parts.filter((part) => !!part) });

export const stacked = (...parts: Part[]): Layout => ({ direction: 'column', parts: parts.filter((part) => !!part) });

/** The room inside the border and a column of padding on each side. */
export const inside = ({ width, height }: Size): Size => ({
  width: widthInside(width),
  height: Math.max(0, height - 2),
});

export const widthInside = (width: number): number => width - 4;

/** The rows and size of a pane that is just tall enough for them. */
export const snug = (rows: Line[], width: number) => ({ rows, width, height: rows.length + 2 });

/** How far PgUp and PgDn go: two rows stay in sight. */
export const pageRows = (pane: Pane): number => Math.max(1, inside(pane).height - 2);

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

/** Whole numbers that differ by one at most and add up to the total. */
export const shareOf = (total: number, parts: number, index: number): number => Math.floor((total + index) / parts);

export const panesOf = (layout: Layout): Pane[] => ('parts' in layout ? layout.parts.flatMap(panesOf) : [layout]);

/** The pane at a point, counted from the layout's top left corner. */
export function paneAt(layout: Layout, x: number, y: number): Pane | undefined {
  if (!('parts' in layout)) return x >= 0 && y >= 0 && x < layout.width && y < layout.height ? layout : undefined;
  let [left, top] = [x, y];
  for (const part of layout.parts) {
    const pane = paneAt(part, left, top);
    if (pane) return pane;
    if (layout.direction === 'row') left -= extent(part, 'width');
    else top -= extent(part, 'height');
  }
  return undefined;
}

function extent(layout: Layout, side: keyof Size): number {
  if (!('parts' in layout)) return layout[side];
  const extents = layout.parts.map((part) => extent(part, side));
  const adds = (layout.direction === 'row') === (side === 'width');
  return adds ? extents.reduce((sum, part) => sum + part, 0) : Math.max(0, ...extents);
}
