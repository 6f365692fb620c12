// How a row of a diff looks.

import { describeFile } from '../../src/base/patch.ts';
import { cut, fit, type Line, measure, partsOf, wrap } from '../../src/base/styled/lines.ts';
import {
  accent,
  bad,
  bold,
  dim,
  good,
  inverse,
  joined,
  type Style,
  type Styled,
  spaces,
  spokenAs,
  styled,
  warn,
} from '../../src/base/styled/style.ts';
import { plural } from '../../src/base/text.ts';
import { type Piece, piecesOf } from '../../src/diff/pieces.ts';
import type { Highlighter, TokenKind } from '../../src/diff/syntax.ts';
import type { DiffFile } from '../../src/review/read-diff.ts';
import { highlighted } from '../hooks/use-scroll.ts';
import { colorOf, lineCounts } from '../ui/index.ts';
import { CURSOR_WIDTH, digitsOf, gutterWidth, hasOneVersion } from './layout.ts';
import type { Row } from './rows.ts';

export interface Look {
  width: number;
  /** The most rows that one line may take. */
  height: number;
  search: string;
  highlight?: Highlighter;
}

// Green and red are kept for the change itself.
const SYNTAX: Record<TokenKind, Style> = {
  comment: 'italic',
  keyword: 'special',
  string: 'warn',
  constant: 'accent',
  name: 'accent',
};

const CURSOR = spokenAs('selected: ', bold(accent('❯ ')));

/** As many rows of the screen as it takes. */
export function drawRow(row: Row, isCursor: boolean, look: Look): Line[] {
  const drawn = contentOf(row, isCursor, { ...look, width: look.width - CURSOR_WIDTH }).map(partsOf);
  return drawn.map(({ lead, body }, at) => ({ lead: [isCursor && at === 0 ? CURSOR : '  ', lead], body }));
}

function contentOf(row: Row, isCursor: boolean, look: Look): Line[] {
  if (row.kind === 'head' || row.kind === 'remark') return [highlighted(row.text, look.search)];
  if (row.kind === 'file') return [highlighted(fileTitle(row.file, row.isOpen, look.width), look.search)];
  const { file, index } = row;
  if (row.kind === 'gap') {
    const mark = spokenAs('further on: ', '⋯'.padStart(digitsOf(file)));
    return [dim([mark, ' ', joined([plural(row.hidden, 'line'), file.lines[index]?.text])])];
  }
  if (hasOneVersion(file)) return codeRows(file, index, [file.status === 'added' ? 'new' : 'old'], isCursor, look);
  if (!row.pair) return codeRows(file, index, ['old', 'new'], isCursor, look);
  const { left, right } = row.pair;
  const half = Math.floor((look.width - 1) / 2);
  const side = (at: number | undefined, number: 'old' | 'new', width: number) =>
    at === undefined
      ? []
      : codeRows(file, at, [number], isCursor && (number === 'new' || right === undefined), { ...look, width });
  const [before, after] = [side(left, 'old', half - 1), side(right, 'new', look.width - half - 1)];
  return Array.from({ length: Math.max(before.length, after.length) }, (_, at) => {
    const { lead, body } = partsOf(after[at]);
    return [fit(before[at], half), dim('│'), lead, body];
  });
}

function fileTitle(file: DiffFile, isOpen: boolean, width: number): Styled {
  const folded = file.folded !== 'deleted' && file.folded;
  const counts = file.lines.length > 0 && [' ', lineCounts(file.added, file.removed)];
  const about = joined([
    file.setAside && warn(`set aside (${file.setAside.why ?? 'out of scope'})`),
    dim(describeFile(file)),
    dim(folded),
    !isOpen && dim('enter opens'),
  ]);
  const mark = isOpen ? spokenAs('file: ', accent('▾ ')) : spokenAs('closed file: ', accent('▸ '));
  const title = cut([mark, bold(file.path), about && ['  ', about]], width - measure(counts) - 2);
  const rule = '─'.repeat(Math.max(0, width - measure(title) - measure(counts) - 1));
  return [title, ' ', spokenAs('', dim(rule)), counts];
}

const SIGNS = { added: spokenAs('added: ', bold(good('+ '))), removed: spokenAs('removed: ', bold(bad('− '))) };

function codeRows(file: DiffFile, index: number, numbers: ('old' | 'new')[], isCursor: boolean, look: Look): Line[] {
  const line = file.lines[index];
  if (!line || line.kind === 'hunk') return [];
  const { kind } = line;
  if (kind === 'note') return [{ lead: spaces(gutterWidth(file, numbers.length === 1)), body: dim(line.text) }];
  const lacks = { added: 'old', removed: 'new', same: undefined }[kind];
  const tone = ({ added: 'good', removed: 'bad', same: 'dim' } as const)[kind];
  const gutter = numbers.map((side) => {
    const number = (side === lacks ? '' : String(line[side])).padStart(digitsOf(file));
    return [isCursor && side !== lacks ? inverse(accent(number)) : styled(tone, number), ' '];
  });
  const lead = [gutter, kind === 'same' ? '  ' : SIGNS[kind]];
  const body = piecesIn(file, look.highlight)(index).map((piece) => paintPiece(piece, kind));
  const rows = wrap(highlighted({ lead, body }, look.search), look.width);
  if (rows.length <= look.height) return rows;
  return [
    ...rows.slice(0, look.height - 1),
    { lead: spaces(measure(lead)), body: dim('⋯ o shows the rest of this line') },
  ];
}

/** What was removed is all red, as in delta, and what has not changed is plain, or faint where there is no colour. */
function paintPiece({ text, kind: token, isChanged }: Piece, kind: 'added' | 'removed' | 'same'): Styled {
  const code = text.replaceAll('\t', '    ');
  if (kind === 'removed') return bad(isChanged ? inverse(code) : code);
  if (isChanged) return good(inverse(code));
  const style = token && SYNTAX[token];
  if (kind === 'same') return colorOf('good') ? styled(style, code) : dim(code);
  return style && token !== 'comment' ? styled(style, code) : good(styled(style, code));
}

const painters = new WeakMap<DiffFile, { highlight?: Highlighter; pieces: (index: number) => Piece[] }>();

function piecesIn(file: DiffFile, highlight?: Highlighter) {
  const known = painters.get(file);
  if (known && known.highlight === highlight) return known.pieces;
  const pieces = piecesOf(file, highlight);
  painters.set(file, { highlight, pieces });
  return pieces;
}
