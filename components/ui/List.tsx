import { Box, type DOMElement } from 'ink';
import { isValidElement, type ReactElement, type ReactNode, useRef } from 'react';
import { type Line, partsOf, plainLine, widest } from '../../src/base/styled/lines.ts';
import { accent, bold, type Styled, spokenAs } from '../../src/base/styled/style.ts';
import { graphemesOf } from '../../src/base/styled/width.ts';
import { clamp, useClick, useDashboard, useSize } from '../hooks/index.ts';
import { highlighted, patternFor, rowsIn, usePane } from '../hooks/use-scroll.ts';
import { Area } from './Area.tsx';
import { Pane, type PaneProps, useInside } from './Pane.tsx';
import { Muted, Rows, SafeText, textIn } from './SafeText.tsx';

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
  /** What to copy of an item, in place of what is drawn. */
  copy?(item: Item): string;
  /** Whether it has the arrows until the user gives them to another pane. */
  autoFocus?: boolean;
  /** All that a search may find in an item. With none, the list is not searched. */
  textOf?(item: Item): string;
  /** Says what to do next. */
  empty?: string;
}

/** The columns that the pointer takes from each row. */
export const POINTER_WIDTH = 2;

const POINTER_MARK = spokenAs('selected: ', accent('❯ '));

/** A pane with a selection. Only the items in sight are drawn. */
export function List<Item>(props: Props<Item>) {
  const {
    name,
    items,
    selected,
    onSelect,
    row,
    children,
    itemHeight = 1,
    head,
    copy,
    textOf,
    empty,
    autoFocus = true,
    ...frame
  } = props;
  const { width, height } = useInside(frame);
  const count = Math.max(1, Math.floor((height - (head ? 1 : 0)) / itemHeight));
  const selectedBox = useRef<DOMElement>(null);
  const [top, stay] = useWindow(selected, count, items.length);
  const shown = items.slice(top, top + count).map((item, offset) => ({ item, isSelected: top + offset === selected }));

  function move(by: number, unit: 'row' | 'page') {
    const index = clamp(selected + rowsIn(by, unit, height), 0, items.length - 1);
    onSelect(items[index] as Item, index);
  }
  const { search, find } = useListSearch({ items, selected, onSelect, textOf });
  function onClick(at: number) {
    const offset = Math.floor((at - (head ? 1 : 0)) / itemHeight);
    const hit = shown[offset];
    if (!hit) return;
    stay(top + offset);
    onSelect(hit.item, top + offset);
  }
  function clipping() {
    const item = items[selected] as Item;
    return { text: copy?.(item) ?? (row ? plainLine(row(item)) : textIn(selectedBox.current)) };
  }
  const isActive = selected >= 0 && items.length > 0;
  const pane = usePane({ name, autoFocus, move, find, copy: clipping }, { isActive, onClick });
  const sight = items.length > count ? { from: top / items.length, to: (top + count) / items.length } : undefined;

  return (
    <Pane {...frame} {...pane} sight={sight}>
      {head && <Box paddingLeft={POINTER_WIDTH}>{head}</Box>}
      {items.length === 0 && <Muted>{empty}</Muted>}
      {row && (
        <Rows
          width={width}
          rows={shown.map(({ item, isSelected }) => pointed(highlighted(row(item), search), isSelected))}
        />
      )}
      {children &&
        shown.map(({ item, isSelected }, offset) => (
          <Box key={top + offset} height={itemHeight}>
            <SafeText width={POINTER_WIDTH}>{isSelected && POINTER_MARK}</SafeText>
            <Box ref={isSelected ? selectedBox : undefined}>
              <Area width={width - POINTER_WIDTH}>{children(item, isSelected)}</Area>
            </Box>
          </Box>
        ))}
    </Pane>
  );
}

/** The first entry in sight. The selection is kept in the middle, unless it was clicked: that must `stay` under the mouse. */
function useWindow(selected: number, count: number, total: number) {
  const clicked = useRef({ index: -1, top: 0 });
  const { index, top: kept } = clicked.current;
  const top = clamp(
    index === selected && selected < kept + count ? kept : selected - Math.floor(count / 2),
    0,
    total - count,
  );
  function stay(index: number) {
    clicked.current = { index, top };
  }
  return [top, stay] as const;
}

function useListSearch<Item>({
  items,
  selected,
  onSelect,
  textOf,
}: Pick<Props<Item>, 'items' | 'selected' | 'onSelect' | 'textOf'>) {
  const search = useDashboard((state) => (textOf ? state.search : ''));
  const found = useRef('');
  function find(text: string, direction: 1 | -1): boolean {
    // A new search may stop where it is.
    const first = found.current === text ? 1 : 0;
    found.current = text;
    const pattern = patternFor(text);
    const order = items.map((_, count) => (selected + (first + count) * direction + items.length) % items.length);
    const index = order.find((at) => pattern.test(textOf?.(items[at] as Item) ?? ''));
    if (index !== undefined) onSelect(items[index] as Item, index);
    return index !== undefined;
  }
  return { search, find: textOf && find };
}

function pointed(line: Line, isSelected: boolean): Line {
  const { lead, body, end } = partsOf(line);
  return isSelected ? { lead: [POINTER_MARK, lead], body: bold(body), end } : { lead: ['  ', lead], body, end };
}

export interface SelectOption {
  label: string;
  /** The places of the label's letters that a search has matched. */
  matched?: readonly number[];
  detail?: Styled | ReactElement;
}

const GAP = 3;

interface SelectProps {
  options: SelectOption[];
  /** The option under the pointer. With none, they are only suggestions. */
  cursor?: number;
  height: number;
  /** A click moves the pointer, and chooses nothing. */
  onPoint(index: number): void;
}

export function Select({ options, cursor, height, onPoint }: SelectProps) {
  const width = useSize().width - POINTER_WIDTH;
  const [top, stay] = useWindow(cursor ?? 0, height, options.length);
  const ref = useClick(({ y }) => {
    if (cursor === undefined || top + y >= options.length) return;
    stay(top + y);
    onPoint(top + y);
  });
  const labelWidth = Math.min(widest(options.map(({ label, detail }) => !!detail && label)), width);
  return (
    <Box ref={ref} flexDirection="column" height={height}>
      {options.slice(top, top + height).map(({ label, matched, detail }, offset) => (
        <Box key={top + offset} height={1}>
          <SafeText width={POINTER_WIDTH}>{top + offset === cursor && POINTER_MARK}</SafeText>
          <SafeText width={detail ? labelWidth : width} bold={top + offset === cursor}>
            {matched ? marked(label, matched) : label}
          </SafeText>
          {detail && (
            <Area marginLeft={GAP} width={Math.max(0, width - labelWidth - GAP)}>
              {isValidElement(detail) ? detail : <SafeText dimColor>{detail as Styled}</SafeText>}
            </Area>
          )}
        </Box>
      ))}
    </Box>
  );
}

function marked(label: string, places: readonly number[]): Styled {
  let end = 0;
  return graphemesOf(label).map((letter) => {
    end += letter.length;
    return places.includes(end - letter.length) ? bold(accent(letter)) : letter;
  });
}
