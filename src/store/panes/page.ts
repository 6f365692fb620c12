// Scrolling text. Only the lines in sight are ever wrapped, so a page may be of any length.

import { type Line, partsOf, wrap } from '../../base/styled/lines.ts';
import { fromSpans, spansOf, type Text, unstyled } from '../../base/styled/style.ts';
import type { Change, State } from '../state.ts';
import { type Frame, inside, type Pane } from './pane.ts';

export interface Page {
  lines: readonly Line[];
  /** Lines that have left the start of a growing text. Places count them, so that they stay put. */
  dropped?: number;
  /** Whether it shows its end until the Human scrolls away. */
  follows?: boolean;
  /** Rows that stay above the text. */
  head?: Line[];
}

/** The first row in sight. `found` is the line that a search last stopped at. */
export interface Place {
  line: number;
  row: number;
  found?: number;
}

export function pagePane(state: State, frame: Frame, page: Page): Pane {
  const { lines, dropped = 0, follows = false, head = [] } = page;
  const { width } = inside(frame);
  const height = Math.max(1, inside(frame).height - head.length);
  const rowsOf = (line: number) => wrap(marked(lines[line], state.search), width);

  const step = (from: Place, by: number): Place => {
    let { line, row } = { line: from.line, row: from.row + by };
    while (row < 0 && line > 0) row += rowsOf(--line).length;
    while (line < lines.length && row >= rowsOf(line).length) row -= rowsOf(line++).length;
    return { line, row: Math.max(0, row) };
  };
  const start = { line: 0, row: 0 };
  const end = step({ line: lines.length, row: 0 }, -height);
  const beforeEnd = (place: Place) => (place.line - end.line || place.row - end.row) < 0;

  const kept = state.places[frame.id];
  const unscrolled = follows ? end : start;
  const wanted = kept ? { line: Math.max(0, kept.line - dropped), row: kept.row } : unscrolled;
  const top = beforeEnd(wanted) ? wanted : end;

  const rows: Line[] = [];
  let next = top.line;
  while (next < lines.length && rows.length < height)
    rows.push(...rowsOf(next).slice(next++ === top.line ? top.row : 0));

  const keep = (place?: Place): Change => ({
    places: { ...state.places, [frame.id]: place && { ...place, line: place.line + dropped } },
  });
  const overflows = end.line + end.row > 0;
  return {
    ...frame,
    hint: follows && kept && beforeEnd(top) ? 'end follows again' : frame.hint,
    rows: [...head, ...rows.slice(0, height)],
    sight: overflows ? { from: top.line / lines.length, to: next / lines.length } : undefined,
    move(by) {
      const edge = by < 0 ? start : end;
      const place = Number.isFinite(by) ? step(top, by) : edge;
      if (beforeEnd(place)) return keep(place);
      return keep(follows ? undefined : end);
    },
    find(text, direction) {
      const from = kept?.found === undefined ? top.line - direction : kept.found - dropped;
      const line = findLine(lines, text, from, direction);
      return line === undefined ? undefined : keep({ ...step({ line, row: 0 }, -2), found: line + dropped });
    },
  };
}

function findLine(lines: readonly Line[], text: string, from: number, direction: number): number | undefined {
  const pattern = patternFor(text);
  for (let count = 1; count <= lines.length; count++) {
    const index = (((from + count * direction) % lines.length) + lines.length) % lines.length;
    if (pattern.test(unstyled(partsOf(lines[index]).body))) return index;
  }
  return undefined;
}

function marked(line: Line, search: string): Line {
  if (!search) return line;
  const parts = partsOf(line);
  const body: Text = spansOf(parts.body).map(({ text, styles }) =>
    fromSpans(
      text
        .split(patternFor(search))
        .map((piece, index) => ({ text: piece, styles: index % 2 ? ['warn', 'inverse'] : styles })),
    ),
  );
  return { ...parts, body };
}

const patternFor = (text: string): RegExp => new RegExp(`(${text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')})`, 'i');
