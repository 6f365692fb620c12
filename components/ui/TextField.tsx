import { Box } from 'ink';
import { measure } from '../../src/base/styled/lines.ts';
import { dim, inverse, type Styled, spokenAs } from '../../src/base/styled/style.ts';
import { graphemesOf } from '../../src/base/styled/width.ts';
import { type TypedText, wholeText } from '../../src/store/slices/dialog.ts';
import { type Size, useSize } from '../hooks/index.ts';
import { Rows, SafeText } from './SafeText.tsx';

// More than fits beside the cursor on any screen.
const NEAR = 2000;

/** `rows` are the field's, from `fieldRows`. */
export function TextField({ label, rows }: { label: string; rows: Styled[] }) {
  const { width } = useSize();
  return (
    <Box columnGap={1} aria-role="textbox">
      <SafeText color="accent">{spokenAs(label.replace('❯', ''), label)}</SafeText>
      <Rows rows={rows} width={width - measure(label) - 1} />
    </Box>
  );
}

/** The rows around the cursor, broken between words. */
export function fieldRows(field: TypedText, placeholder: string, { width, height }: Size): Styled[] {
  if (!wholeText(field)) return [[inverse(' '), dim(placeholder)]];
  const before = graphemesOf(field.before.slice(-NEAR));
  // The last cell is for the cursor to stand on.
  const cells = [...before, ...graphemesOf(field.after.slice(0, NEAR)), ' '];
  const starts = rowStarts(cells, width);
  const top = Math.max(0, starts.findLastIndex((start) => start <= before.length) - height + 1);
  return starts.slice(top, top + height).map((start, row) => {
    const text = (from: number, to: number) => cells.slice(from, to).join('');
    const [cursor, end] = [before.length, starts[top + row + 1] ?? cells.length];
    if (cursor < start || cursor >= end) return text(start, end);
    return [text(start, cursor), inverse(text(cursor, cursor + 1)), text(cursor + 1, end)];
  });
}

function rowStarts(cells: string[], width: number): number[] {
  const starts = [0];
  let [used, word, wordWidth] = [0, 0, 0];
  for (const [index, cell] of cells.entries()) {
    const columns = measure(cell);
    if (used + columns > width) {
      if (wordWidth + columns > width || word === starts.at(-1)) [word, wordWidth] = [index, 0];
      starts.push(word);
      used = wordWidth;
    }
    used += columns;
    [word, wordWidth] = /\s/.test(cell) ? [index + 1, 0] : [word, wordWidth + columns];
    if (cell === '\n') {
      starts.push(word);
      used = 0;
    }
  }
  return starts;
}
