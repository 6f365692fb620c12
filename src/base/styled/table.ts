import { cut, fit, measure } from './lines.ts';
import { dim, joined, type Styled, spaces } from './style.ts';

export interface Column<Row> {
  title: string;
  /** Its least width. Columns that grow share what the others leave. */
  width: number;
  grows?: boolean;
  right?: boolean;
  /** Left out of a table narrower than this. */
  from?: number;
  cell(row: Row): Styled;
}

const GAP = 2;

export function table<Row>(columns: readonly Column<Row>[], width: number): { head: Styled; row(row: Row): Styled } {
  const shown = columns.filter((column) => width >= (column.from ?? 0));
  const spare = width - shown.reduce((sum, column) => sum + column.width + GAP, -GAP);
  const share = Math.floor(spare / shown.filter((column) => column.grows).length);
  const line = (textOf: (column: Column<Row>) => Styled) =>
    joined(
      shown.map((column) => cell(textOf(column), column.width + (column.grows ? share : 0), column.right)),
      spaces(GAP),
    );
  return { head: dim(line((column) => column.title)), row: (row) => line((column) => column.cell(row)) };
}

const cell = (text: Styled, width: number, right = false): Styled =>
  right ? [spaces(width - measure(text)), cut(text, width)] : fit(text, width);
