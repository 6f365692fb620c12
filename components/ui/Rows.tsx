import { Box, Transform, useIsScreenReaderEnabled } from 'ink';
import { cut, fit, type Line, partsOf } from '../../src/base/styled/lines.ts';
import { spoken } from '../../src/base/styled/style.ts';
import { paint } from './theme.ts';

interface Props {
  rows: readonly Line[];
  width: number;
  /** What a screen reader gets, if the rows are these lines after wrapping. */
  lines?(): readonly Line[];
}

/**
 * The one way from data to the screen: every string is made printable here. Ink keeps each text that it measures for
 * ever, so it is given only the rows' numbers, and a transform turns those into the rows.
 */
export function Rows({ rows, width, lines }: Props) {
  const isSpoken = useIsScreenReaderEnabled();
  if (rows.length === 0) return null;
  if (isSpoken)
    return <Box height={rows.length} aria-label={(lines?.() ?? rows).map(speak).filter(Boolean).join('\n')} />;

  const painted = rows.map(partsOf).map((row) => paint(row.end ? fit(row, width) : cut([row.lead, row.body], width)));
  return (
    <Box width={width} height={rows.length} flexShrink={0}>
      <Transform transform={(number) => painted[Number(number)] ?? ''}>{[...rows.keys()].join('\n')}</Transform>
    </Box>
  );
}

function speak(line: Line): string {
  const { lead, body, end } = partsOf(line);
  return spoken([lead, body, ' ', end])
    .replace(/ +/g, ' ')
    .replace(/^[ ·]+|[ ·]+$/g, '');
}
