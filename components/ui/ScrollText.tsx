import type { ReactNode } from 'react';
import { type Line, wrap } from '../../src/base/styled/lines.ts';
import { useDashboard } from '../hooks/use-dashboard.ts';
import { usePane } from '../hooks/use-pane.ts';
import { type ScrollOptions, useScroll } from '../hooks/use-scroll.ts';
import { useSize } from '../hooks/use-size.ts';
import { Pane, type PaneProps, useInside } from './Pane.tsx';
import { Rows } from './Rows.tsx';

interface Props extends PaneProps, ScrollOptions {
  autoFocus?: boolean;
  /** One row that stays above the text. */
  head?: ReactNode;
}

/** A pane for a text of any length, such as a log or a diff. It scrolls and can be searched. */
export function ScrollText(props: Props) {
  const { name, autoFocus, head, hint } = props;
  const { width, height } = useInside(props);
  const search = useDashboard((state) => state.search);
  const text = useScroll(props, { width, height: Math.max(1, height - (head ? 1 : 0)) }, search);
  const pane = usePane({ name, autoFocus, move: text.move, find: text.find });
  return (
    <Pane {...props} {...pane} sight={text.sight} hint={text.isBehind ? 'end follows again' : hint}>
      {head}
      <Rows rows={text.rows} lines={text.lines} width={width} />
    </Pane>
  );
}

/** The start of a text: at most `rows` rows of it. */
export function Excerpt({ lines, rows }: { lines: readonly Line[]; rows: number }) {
  const { width } = useSize();
  const start = lines.slice(0, rows);
  return <Rows rows={start.flatMap((line) => wrap(line, width)).slice(0, rows)} lines={() => start} width={width} />;
}
