// What stands below a line: what was said about it, and what has changed there since.

import { type Line, linesOf, partsOf, wrap } from '../../src/base/styled/lines.ts';
import { inline } from '../../src/base/styled/markdown.ts';
import { bad, bold, dim, good, type Styled, spaces, spokenAs, styled, warn } from '../../src/base/styled/style.ts';
import { plural } from '../../src/base/text.ts';
import type { Followed } from '../../src/diff/follow.ts';
import { visible } from '../../src/diff/pieces.ts';
import { describeLine } from '../../src/policy/review/comments.ts';
import { type Annotation, kindOfAnnotation } from '../../src/review/annotations.ts';
import type { Placed } from '../../src/review/placing.ts';
import type { DiffFile } from '../../src/review/read-diff.ts';
import { CURSOR_WIDTH, gutterWidth, hasTwoSides, type Layout } from './layout.ts';

const NEAR = 5;
const MOST_CHANGED = 6;
const WIDEST = 100;

export function remarkRows({ annotation, index, hiddenLine, since }: Placed, file: DiffFile, layout: Layout): Line[] {
  const { style, showsChange } = kindOfAnnotation(annotation);
  const isPaired = hasTwoSides(file, layout);
  const isOnRight = isPaired && index >= 0 && file.lines[index]?.kind !== 'removed';
  const half = isOnRight ? Math.floor((layout.width - CURSOR_WIDTH - 1) / 2) + 1 : 0;
  const indent = index < 0 ? 2 : half + gutterWidth(file, isPaired) - 2;
  const lead = [spaces(indent), spokenAs('', styled(style, '┃ '))];
  const lines = [
    ...saidLines(annotation, hiddenLine && `line ${hiddenLine}`),
    ...(showsChange && since ? changeLines(since, annotation.place?.removed) : []),
  ];
  const width = Math.min(WIDEST, layout.width - CURSOR_WIDTH - indent - 2);
  const rows = lines.flatMap((line) => wrap(line, width)).map(partsOf);
  return rows.map((row) => ({ lead: [lead, row.lead], body: row.body }));
}

/** For one that has no place among the lines. */
export function headLines(annotation: Annotation): Line[] {
  const { style } = kindOfAnnotation(annotation);
  const where = annotation.place && describeLine(annotation.place);
  return saidLines(annotation, where).map((body) => ({ lead: spokenAs('', styled(style, '┃ ')), body }));
}

function saidLines(annotation: Annotation, where?: string | 0): Styled[] {
  const { style } = kindOfAnnotation(annotation);
  const [first, ...rest] = linesOf(annotation.text).map((line) => (style === 'dim' ? dim(inline(line)) : inline(line)));
  return [[bold(styled(style, `${annotation.by}${where ? ` (${where})` : ''}: `)), first], ...rest];
}

function changeLines({ was, nearest, line }: Followed, isRemovedLine = false): Line[] {
  if (was && !isRemovedLine)
    return [{ lead: dim(was.isReplaced ? 'Changed. It was: ' : 'Removed. It was: '), body: bad(codeOf(was)) }];
  if (!nearest) return [warn('This file has not changed since.')];
  const { lines, distance } = nearest;
  const where = lines[0]?.new ?? line;
  const heading = distance <= NEAR ? `Changed beside it, at line ${where}:` : `Not changed here, but at line ${where}:`;
  const changed = lines.slice(0, MOST_CHANGED).map((each) => {
    const isAdded = each.kind === 'added';
    return { lead: isAdded ? good('+ ') : bad('− '), body: (isAdded ? good : bad)(codeOf(each)) };
  });
  const rest = lines.length - changed.length;
  return [dim(heading), ...changed, ...(rest > 0 ? [dim(`⋯ ${plural(rest, 'more line')}`)] : [])];
}

const codeOf = ({ text }: { text: string }): string => visible(text.trim().slice(0, 300));
