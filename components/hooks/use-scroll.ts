import { useLayoutEffect } from 'react';
import { type Line, partsOf, wrap } from '../../src/base/styled/lines.ts';
import { fromSpans, spansOf, unstyled } from '../../src/base/styled/style.ts';
import { giveFocus, notePanes, type PaneHandle } from '../../src/store/keymap/pane-keys.ts';
import { type ScrollPosition, scrollTo } from '../../src/store/slices/navigation.ts';
import { useDashboard, useStoreApi } from './use-dashboard.ts';
import { useClick } from './use-keys.tsx';
import { boundsOf, type Size } from './use-size.ts';

export interface ScrollOptions {
  /** Names the pane, for its focus and its position. */
  name: string;
  /** What it shows. With another subject, it starts from the top again. */
  subject?: string;
  /** An array will do. Only the lines in sight are asked for and wrapped, so there may be any number. A null takes no row. */
  lines: { length: number; at(index: number): Line | null };
  /** Lines that have left the start of a growing text. Positions count them, so that they stay put. */
  dropped?: number;
  /** Whether it shows its end until the user scrolls away. */
  follows?: boolean;
}

export const WHEEL_ROWS = 3;

const START = { line: 0, row: 0 };

/** A page leaves two rows in sight. */
export const rowsIn = (by: number, unit: 'row' | 'page', height: number): number =>
  unit === 'page' ? by * Math.max(1, height - 2) : by;

export function useScrollPosition(name: string, subject?: string) {
  const { setState } = useStoreApi();
  const position = useDashboard(({ scrolled }) => (scrolled[name]?.subject === subject ? scrolled[name] : undefined));
  return [position, (to?: ScrollPosition) => setState(scrollTo(name, to && { ...to, subject }))] as const;
}

/** The rows of a long text that are in sight, and the ways to move in it. */
export function useScroll(options: ScrollOptions, { width, height }: Size, search = '') {
  const { name, subject, lines, dropped = 0, follows = false } = options;
  const [kept, setPosition] = useScrollPosition(name, subject);
  const keep = (to?: ScrollPosition) => setPosition(to && { ...to, line: to.line + dropped });

  const wrapped = new Map<number, Line[]>();
  function rowsOf(line: number): Line[] {
    const known = wrapped.get(line);
    if (known) return known;
    const text = lines.at(line);
    const rows = text === null ? [] : wrap(highlighted(text, search), width);
    wrapped.set(line, rows);
    return rows;
  }

  function step(from: ScrollPosition, by: number): ScrollPosition {
    let { line, row } = { line: from.line, row: from.row + by };
    while (row < 0 && line > 0) row += rowsOf(--line).length;
    while (line < lines.length && row >= rowsOf(line).length) row -= rowsOf(line++).length;
    return { line, row: Math.max(0, row) };
  }

  const end = step({ line: lines.length, row: 0 }, -height);
  const isBeforeEnd = ({ line, row }: ScrollPosition) => (line - end.line || row - end.row) < 0;
  const unscrolled = follows ? end : START;
  const wanted = kept ? { line: Math.max(0, kept.line - dropped), row: kept.row } : unscrolled;
  const top = isBeforeEnd(wanted) ? wanted : end;

  const rows: Line[] = [];
  let next = top.line;
  for (; next < lines.length && rows.length < height; next++)
    rows.push(...rowsOf(next).slice(next === top.line ? top.row : 0));

  return {
    rows: rows.slice(0, height),
    /** The same, as they were before wrapping. */
    lines: () => Array.from({ length: next - top.line }, (_, index) => lines.at(top.line + index) ?? ''),
    /** Which line a row in sight belongs to. */
    lineAt: (row: number): number | undefined => (row >= 0 && row < rows.length ? step(top, row).line : undefined),
    sight: end.line + end.row > 0 ? { from: top.line / lines.length, to: next / lines.length } : undefined,
    isBehind: follows && kept !== undefined && isBeforeEnd(top),
    move(by: number, unit: 'row' | 'page') {
      const edge = by < 0 ? START : end;
      const to = Number.isFinite(by) ? step(top, rowsIn(by, unit, height)) : edge;
      if (isBeforeEnd(to)) keep(to);
      else keep(follows ? undefined : end);
    },
    find(text: string, direction: 1 | -1): boolean {
      const pattern = patternFor(text);
      const from = kept?.found === undefined ? top.line - direction : kept.found - dropped;
      for (let count = 1; count <= lines.length; count++) {
        const line = (((from + count * direction) % lines.length) + lines.length) % lines.length;
        if (!pattern.test(unstyled(partsOf(lines.at(line) ?? '').body))) continue;
        keep({ ...step({ line, row: 0 }, -2), found: line + dropped });
        return true;
      }
      return false;
    },
  };
}

export function highlighted(line: Line, search: string): Line {
  if (!search) return line;
  const parts = partsOf(line);
  const body = spansOf(parts.body).map(({ text, styles }) => {
    const pieces = text.split(patternFor(search));
    return fromSpans(pieces.map((piece, index) => ({ text: piece, styles: index % 2 ? ['warn', 'inverse'] : styles })));
  });
  return { ...parts, body };
}

export const patternFor = (text: string): RegExp => new RegExp(`(${text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')})`, 'i');

interface PaneOptions {
  isActive?: boolean;
  /** After a click on a row inside the border, counted from zero. */
  onClick?(row: number): void;
}

/** Offers a pane to the keys, the mouse and the search. It gives the props that the `Pane` needs for that. */
export function usePane(handle: Omit<PaneHandle, 'bounds'>, { isActive = true, onClick }: PaneOptions = {}) {
  const dashboard = useStoreApi();
  const ref = useClick(({ y }) => {
    if (dashboard.getState().dialog) return;
    giveFocus(dashboard, handle.name);
    if (y > 0 && y < boundsOf(ref.current).height - 1) onClick?.(y - 1);
  });
  const { name, autoFocus } = handle;

  useLayoutEffect(() => {
    if (!isActive) return;
    const pane = { ...handle, bounds: () => boundsOf(ref.current) };
    dashboard.panes.add(pane);
    return () => void dashboard.panes.delete(pane);
  });

  useLayoutEffect(() => {
    // A change of the store within the commit would draw the whole frame a second time.
    const tell = () => queueMicrotask(() => notePanes(dashboard));
    tell();
    return tell;
  }, [dashboard]);

  const zooms = useDashboard(({ focus, view }) => isActive && (focus[view] ? focus[view] === name : autoFocus));
  const focused = useDashboard(({ dialog }) => zooms && !dialog);
  return { ref, focused, zooms };
}
