import { type Line, partsOf, wrap } from '../../base/styled/lines.ts';
import { accent, bold, dim } from '../../base/styled/style.ts';
import type { Change } from '../state.ts';
import { clamp, type Frame, inside, type Pane } from './pane.ts';

export interface List<Item> {
  items: readonly Item[];
  /** An index; -1 selects nothing. */
  selected: number;
  select(item: Item, index: number): Change;
  /** Called only for the items in sight. Each gives `rowsEach` lines. */
  draw(item: Item, selected: boolean): Line[];
  rowsEach?: number;
  head?: Line[];
  /** Says what to do next. */
  empty?: string;
}

/** The columns that the pointer takes from each row. */
export const POINTER = 2;

export function listPane<Item>(frame: Frame, list: List<Item>): Pane {
  const { items, selected, head = [], rowsEach = 1 } = list;
  const room = inside(frame);
  if (items.length === 0) return { ...frame, rows: [...head, ...wrap(dim(list.empty), room.width)] };
  const count = Math.max(1, Math.floor((room.height - head.length) / rowsEach));
  const top = clamp(selected - Math.floor(count / 2), 0, items.length - count);
  const rows = items.slice(top, top + count).flatMap((item, offset) => {
    const chosen = top + offset === selected;
    return list.draw(item, chosen).map((line, row) => pointed(line, chosen && row === 0));
  });
  return {
    ...frame,
    rows: [...head, ...rows],
    sight: items.length > count ? { from: top / items.length, to: (top + count) / items.length } : undefined,
    move(by) {
      const index = clamp(selected + by, 0, items.length - 1);
      return list.select(items[index] as Item, index);
    },
  };
}

export function pointed(line: Line, chosen: boolean): Line {
  const { lead, body, end } = partsOf(line);
  return chosen ? { lead: [accent('❯ '), lead], body: bold(body), end } : { lead: ['  ', lead], body, end };
}
