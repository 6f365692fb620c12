import { useRef } from 'react';
import { type Line, plainLine } from '../../src/base/styled/lines.ts';
import { type DiffFile, WHOLE_FILE } from '../../src/review/read-diff.ts';
import type { DiffControls } from '../../src/store/keymap/diff-keys.ts';
import type { Clipping } from '../../src/store/keymap/pane-keys.ts';
import type { ShownDiff } from '../../src/store/selectors/diff.ts';
import { changeDiff, type DiffPlace, type DiffPosition } from '../../src/store/slices/diff.ts';
import { hint } from '../../src/store/slices/navigation.ts';
import { USUAL_CONTEXT } from '../../src/store/sources/diff.ts';
import { clamp, type Size, useDashboard, useStoreApi } from '../hooks/index.ts';
import { patternFor, rowsIn } from '../hooks/use-scroll.ts';
import { useInside } from '../ui/index.ts';
import { drawRow } from './draw.ts';
import { indexOf, isChange, isStop, lineOf, placeOf, type Row } from './rows.ts';
import { findIn } from './search.ts';
import { useDocument } from './use-document.ts';
import { topFor } from './window.ts';

export type DiffModel = ReturnType<typeof useDiff>;

const CONTEXTS = [USUAL_CONTEXT, 20, WHOLE_FILE];
const UNTOUCHED: DiffPosition = {};

/** A diff with a cursor, for a `DiffPane` of the size given and a `FileTree`. */
export function useDiff(shown: ShownDiff, pane: Size, head: { lead: Line[]; closing: Line[] }) {
  const { setState } = useStoreApi();
  const size = useInside(pane);
  const search = useDashboard((state) => state.search);
  const position = useDashboard(({ diffs }) => diffs[shown.subject] ?? UNTOUCHED);
  const { diff, isRead, rows, starts, headLength, isSideBySide } = useDocument(shown, position, head, size);
  const change = (next: DiffPosition) => setState(changeDiff(shown.subject, next));
  const at = (place?: DiffPlace) => (place ? indexOf(rows, starts, place) : -1);

  const cursor = at(position.cursor) >= 0 ? at(position.cursor) : firstOfInterest(rows, headLength);
  const look = { ...size, height: Math.max(2, size.height - 4), search, highlight: diff?.highlight };
  const drawn = new Map<number, Line[]>();
  function draw(index: number): Line[] {
    const row = rows[index];
    const lines = drawn.get(index) ?? (row ? drawRow(row, index === cursor && rows.length > headLength, look) : []);
    drawn.set(index, lines);
    return lines;
  }

  // Until the cursor is moved, the head stays in sight wherever that is.
  const pinned = position.cursor || cursor < headLength ? 0 : headLength;
  const wanted = at(position.top) >= 0 ? at(position.top) : position.cursor ? cursor - 3 : pinned;
  const top = Math.max(
    pinned,
    topFor(rows, cursor, wanted, (index) => draw(index).length, size.height - pinned),
  );
  const inSight = Array.from({ length: pinned }, (_, index) => draw(index)).flat();
  let end = top;
  while (end < rows.length && inSight.length < size.height) inSight.push(...draw(end++));
  const first = top === pinned ? 0 : top;

  function goTo(index: number, topIndex = first): void {
    const [row, topRow] = [index, topIndex].map((each) => rows[clamp(each, 0, rows.length - 1)]);
    if (row && topRow) change({ cursor: placeOf(row), top: placeOf(topRow) });
  }
  const file = rows[cursor]?.file;
  const setOpen = ({ id }: DiffFile, isOpen: boolean) => ({ opened: { ...position.opened, [id]: isOpen } });
  const lastFound = useRef('');

  const controls: DiffControls = {
    target(orFirst) {
      const [row, line] = [rows[cursor], lineOf(rows[cursor])];
      const own = file ?? (orFirst ? diff?.files[0] : undefined);
      if (!diff || !own) return undefined;
      return { diff, file: own, line: line?.kind === 'note' ? undefined : line, draft: row && draftAt(rows, cursor) };
    },
    jump(to, by) {
      const fits = (index: number) => (to === 'file' ? rows[index]?.kind === 'file' : isStop(rows, index));
      let index = cursor + by;
      while (rows[index] && !fits(index)) index += by;
      if (!rows[index]) setState(hint(`That was the ${by > 0 ? 'last' : 'first'} ${to}.`));
      else
        goTo(
          index,
          to === 'file' ? index : index > top && index < end - 3 ? first : index - Math.floor(size.height / 3),
        );
    },
    toggle() {
      const row = rows[cursor];
      if (row?.kind === 'head') change({ isHeadOpen: !position.isHeadOpen });
      else if (row?.kind === 'file') change({ ...setOpen(row.file, !row.isOpen), cursor: placeOf(row) });
      else if (row?.kind === 'gap') controls.widen();
      return row?.kind === 'head' || row?.kind === 'file' || row?.kind === 'gap';
    },
    widen() {
      const row = rows[cursor];
      if (!row || !file) return;
      const lines = CONTEXTS.find((each) => each > (position.context?.[file.id] ?? USUAL_CONTEXT)) ?? USUAL_CONTEXT;
      const kept = { cursor: placeOf(row), top: undefined };
      change({ ...kept, ...setOpen(file, true), context: { ...position.context, [file.id]: lines } });
      setState(
        hint(lines === WHOLE_FILE ? 'The whole file is shown.' : `${lines} lines are shown around each change.`),
      );
    },
    switchLayout: () => setState({ isSideBySide: !isSideBySide }),
  };

  return {
    pane,
    files: diff?.files ?? [],
    isRead,
    /** The one that the cursor is in. */
    file,
    rows: inSight.slice(0, size.height),
    sight: first > 0 || end < rows.length ? { from: first / rows.length, to: end / rows.length } : undefined,
    controls,
    goToFile({ id }: DiffFile) {
      const index = starts.get(id) ?? 0;
      goTo(index, index === headLength ? 0 : index);
    },
    onClick(at: number) {
      const indexes = Array.from({ length: pinned + end - top }, (_, row) => (row < pinned ? row : row - pinned + top));
      const index = indexes.flatMap((each) => draw(each).map(() => each))[at];
      // The head is no longer pinned after this, and the line must stay under the mouse.
      if (index !== undefined) goTo(index, index < pinned ? 0 : top - pinned);
    },
    copy(): Clipping {
      const row = rows[cursor];
      if (row?.kind === 'head') return { text: head.lead.map(plainLine).join('\n') };
      if (row?.kind === 'remark') return { text: row.placed.annotation.text };
      return { text: lineOf(row)?.text ?? row?.file.path ?? '' };
    },
    move(by: number, unit: 'row' | 'page') {
      const count = rowsIn(by, unit, Math.max(3, end - top));
      goTo(cursor + count, unit === 'page' ? Math.min(first + count, rows.length - (end - top)) : first);
    },
    find(text: string, direction: 1 | -1): boolean {
      // A new search may stop where the cursor is.
      const from = lastFound.current === text ? cursor : cursor - direction;
      const { place, closed } = findIn(rows, from, patternFor(text), direction) ?? {};
      lastFound.current = text;
      const isInSight = at(place) >= top && at(place) < end && !closed;
      if (isInSight) goTo(at(place));
      else if (place) change({ cursor: place, top: undefined, ...(closed && setOpen(closed, true)) });
      return place !== undefined;
    },
  };
}

/** The first line that the user has commented on, or else the first that changed, as it now is. */
function firstOfInterest(rows: Row[], headLength: number): number {
  let index = rows.findIndex(
    (row) => row.kind === 'remark' && ['comment', 'draft'].includes(row.placed.annotation.kind),
  );
  while (rows[index]?.kind === 'remark') index--;
  if (index >= 0) return index;
  const first = rows.findIndex(isChange);
  if (first < 0) return Math.min(headLength, Math.max(0, rows.length - 1));
  // It goes past only as many removed lines as stay in sight above it.
  const next = rows.slice(first, first + 3).findIndex((row) => lineOf(row)?.kind !== 'removed');
  return isChange(rows[first + next]) ? first + Math.max(0, next) : first;
}

/** The draft that the cursor is on, or else the one below its line. */
function draftAt(rows: Row[], cursor: number) {
  let start = cursor;
  while (rows[start]?.kind === 'remark') start--;
  let end = start + 1;
  while (rows[end]?.kind === 'remark') end++;
  const said = [rows[cursor], ...rows.slice(start, end)].map((row) => row?.kind === 'remark' && row.placed.annotation);
  return said.find((annotation) => annotation && annotation.kind === 'draft') || undefined;
}
