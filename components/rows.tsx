import { Box, Transform } from 'ink';
import type { Text } from '../src/base/styled/style.ts';
import { paint } from './paint.ts';

/** Ink keeps every text that it measures for ever, so it is given blanks to measure and the rows as a transform. */
export function Rows({ rows, width }: { rows: readonly Text[]; width: number }) {
  if (rows.length === 0) return null;
  const painted = rows.map((row) => paint(row).trimEnd());
  return (
    <Box width={width} height={rows.length} flexShrink={0}>
      <Transform transform={(_, row) => painted[row] ?? ''}>{`${' \n'.repeat(rows.length - 1)} `}</Transform>
    </Box>
  );
}
