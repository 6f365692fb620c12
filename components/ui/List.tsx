import { Box } from 'ink';
import type { ReactNode } from 'react';
import { type Line, partsOf } from '../../src/base/styled/lines.ts';
import { accent, bold, spokenAs } from '../../src/base/styled/style.ts';
import { usePane } from '../hooks/use-pane.ts';
import { rowsIn } from '../hooks/use-scroll.ts';
import { clamp } from '../hooks/use-size.ts';
import { Area } from './Area.tsx';
import { Pane, type PaneProps, useInside } from './Pane.tsx';
import { Rows } from './Rows.tsx';
import { SafeText } from './SafeText.tsx';

interface Props<Item> extends PaneProps {
  /** Names the pane, for its focus. */
  name: string;
  items: readonly Item[];
  /** An index. With -1 nothing is selected, and the list takes no arrows. */
  selected: number;
  onSelect(item: Item, index: number): void;
  /** An item is drawn as one row of text, which suits a long list, or as children that are `itemHeight` rows tall. */
  row?(item: Item): Line;
  children?(item: Item, isSelected: boolean): ReactNode;
  itemHeight?: number;
  /** One row that stays above the items. */
  head?: ReactNode;
  /** Says what to do next. */
  empty?: string;
}

/** The columns that the pointer takes from each row. */
export const POINTER = 2;

export const POINTER_MARK = spokenAs('selected: ', accent('❯ '));

/** A pane with a selection. Only the items in sight are drawn. */
export function List<Item>(props: Props<Item>) {
  const { name, items, selected, onSelect, row, children, itemHeight = 1, head, empty, ...frame } = props;
  const { width, height } = useInside(frame);
  const count = Math.max(1, Math.floor((height - (head ? 1 : 0)) / itemHeight));
  const top = clamp(selected - Math.floor(count / 2), 0, items.length - count);
  const shown = items.slice(top, top + count).map((item, offset) => ({ item, isSelected: top + offset === selected }));

  function move(by: number, unit: 'row' | 'page') {
    const index = clamp(selected + rowsIn(by, unit, height), 0, items.length - 1);
    onSelect(items[index] as Item, index);
  }
  const pane = usePane({ name, autoFocus: true, move }, { isActive: selected >= 0 && items.length > 0 });
  const sight = items.length > count ? { from: top / items.length, to: (top + count) / items.length } : undefined;

  return (
    <Pane {...frame} {...pane} sight={sight}>
      {head && <Box paddingLeft={POINTER}>{head}</Box>}
      {items.length === 0 && (
        <SafeText dimColor wrap>
          {empty}
        </SafeText>
      )}
      {row && <Rows width={width} rows={shown.map(({ item, isSelected }) => pointed(row(item), isSelected))} />}
      {children &&
        shown.map(({ item, isSelected }, offset) => (
          <Box key={top + offset} height={itemHeight}>
            <SafeText width={POINTER}>{isSelected && POINTER_MARK}</SafeText>
            <Area width={width - POINTER}>{children(item, isSelected)}</Area>
          </Box>
        ))}
    </Pane>
  );
}

function pointed(line: Line, isSelected: boolean): Line {
  const { lead, body, end } = partsOf(line);
  return isSelected ? { lead: [POINTER_MARK, lead], body: bold(body), end } : { lead: ['  ', lead], body, end };
}
