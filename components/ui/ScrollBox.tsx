import { Box, type DOMElement } from 'ink';
import { type ReactNode, useMemo, useRef } from 'react';
import { useDashboard } from '../hooks/use-dashboard.ts';
import { usePane } from '../hooks/use-pane.ts';
import { rowsIn, useScrollPosition } from '../hooks/use-scroll.ts';
import { boundsOf, clamp, useMeasured } from '../hooks/use-size.ts';
import { Pane, type PaneProps, useInside } from './Pane.tsx';
import { SearchContext } from './SafeText.tsx';

interface Props extends PaneProps {
  name: string;
  /** What it shows. With another subject, it starts from the top again. */
  subject?: string;
  /** Stays above what scrolls. */
  head?: ReactNode;
  children: ReactNode;
}

/** A pane whose components scroll and can be searched. All are rendered, so a long text is for `ScrollText`. */
export function ScrollBox({ name, subject, head, children, ...frame }: Props) {
  const { height } = useInside(frame);
  const [window, content] = [useRef<DOMElement>(null), useRef<DOMElement>(null)];
  const hidden = useMeasured(() => Math.max(0, boundsOf(content.current).height - boundsOf(window.current).height));
  const [position, setPosition] = useScrollPosition(name, subject);
  const top = Math.min(position?.line ?? 0, hidden);
  const goTo = (line: number, found?: number) => setPosition({ line: clamp(line, 0, hidden), row: 0, found });

  const search = useDashboard((state) => state.search);
  const found = useMemo(() => ({ search, matches: new Set<DOMElement>() }), [search]);
  function find(_: string, direction: 1 | -1): boolean {
    const rows = [...found.matches].map((box) => boundsOf(box).top - boundsOf(content.current).top);
    rows.sort((a, b) => (a - b) * direction);
    const from = position?.found ?? top - direction;
    const row = rows.find((row) => (row - from) * direction > 0) ?? rows[0];
    if (row !== undefined) goTo(row - 2, row);
    return row !== undefined;
  }

  const pane = usePane({
    name,
    find,
    move: (by, unit) => goTo(top + rowsIn(by, unit, boundsOf(window.current).height)),
  });
  const sight = hidden > 0 ? { from: top / (height + hidden), to: (top + height) / (height + hidden) } : undefined;
  return (
    <Pane {...frame} {...pane} sight={sight}>
      <Box flexDirection="column" height={height}>
        {head}
        <Box ref={window} flexDirection="column" flexGrow={1} flexBasis={0} overflowY="hidden">
          <Box ref={content} flexDirection="column" flexShrink={0} marginTop={-top} rowGap={1}>
            <SearchContext value={found}>{children}</SearchContext>
          </Box>
        </Box>
      </Box>
    </Pane>
  );
}
