import { Box, type BoxProps, type DOMElement, useIsScreenReaderEnabled } from 'ink';
import { type ReactNode, useMemo, useRef } from 'react';
import { boundsOf, type Size, SizeContext, useMeasured, useSize } from '../hooks/use-size.ts';

interface Props extends Partial<Size>, Pick<BoxProps, 'flexDirection' | 'marginX' | 'marginLeft' | 'marginRight'> {
  children?: ReactNode;
}

/** Tells its children their room, through `useSize()`. What is not given stays as it is. */
export function Room({ children, ...given }: Props) {
  const around = useSize();
  const { width = around.width, height = around.height } = given;
  const size = useMemo(() => ({ width, height }), [width, height]);
  return <SizeContext value={size}>{children}</SizeContext>;
}

/** A `Box` whose children know its size. */
export function Area({ flexDirection, children, ...box }: Props) {
  return (
    <Box {...box} flexDirection={useDirection(flexDirection)} flexShrink={0}>
      <Room {...box}>{children}</Room>
    </Box>
  );
}

interface FillProps extends Omit<Props, keyof Size> {
  /** The rows that its siblings usually take. If that holds, its first frame needs no second. */
  usuallyTaken?: number;
  /** With fewer rows, it stays blank. */
  least?: number;
}

/** An `Area` of the rows that its siblings leave. */
export function Fill({ flexDirection, usuallyTaken = 0, least = 1, children }: FillProps) {
  const ref = useRef<DOMElement>(null);
  const expected = useSize().height - usuallyTaken;
  const height = useMeasured(() => (ref.current ? boundsOf(ref.current).height : expected));
  return (
    <Box ref={ref} flexGrow={1} flexBasis={0} flexDirection={useDirection(flexDirection)}>
      {height >= least && <Room height={height}>{children}</Room>}
    </Box>
  );
}

/** Ink would read panes that stand side by side as one line. */
const useDirection = (wanted: Props['flexDirection'] = 'column') => (useIsScreenReaderEnabled() ? 'column' : wanted);
