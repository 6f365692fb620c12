import { cut, fit, measure } from './lines.ts';
import { dim, joined, spaces, type Text } from './style.ts';

export interface Column<Row> {
  title: string;
  /** Its least width. Columns that grow share what the others leave. */
  width: number;
  grows?: boolean;
  right?: boolean;
  /** Left out of a table narrower than this. */
  from?: number;
  cell(row: Row): Text;
}

const GAP = 2;

export function table<Row>(columns: readonly Column<Row>[], width: number): { head: Text; row(row: Row): Text } {
  const shown = columns.filter((column) => width >= (column.from ?? 0));
  const spare = width - shown.reduce((sum, column) => sum + column.width + GAP, -GAP);
  const share = Math.floor(spare / shown.filter((column) => column.grows).length);
  const line = (textOf: (column: Column<Row>) => Text) =>
    joined(
      shown.map((column) => cell(textOf(column), column.width + (column.grows ? share : 0), column.right)),
      spaces(GAP),
    );
  return { head: dim(line((column) => column.title)), row: (row) => line((column) => column.cell(row)) };
}

const cell = (text: Text, width: number, right = false): Text =>
  right ? [spaces(width - measure(text)), cut(text, width)] : fit(text, width);
