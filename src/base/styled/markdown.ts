// Markdown for a terminal. Each line is drawn where it was written, as a chat does, and no word of it is left out.
import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import { lastCall } from '../last-call.ts';
import { clip, oneLine } from '../text.ts';
import { fit, type Line, linesOf, measure, partsOf, widest } from './lines.ts';
import { accent, bold, dim, italic, joined, type Styled, spaces, spokenAs } from './style.ts';

// A string is drawn only up to a limit, and no part of what the user agrees to may be out of sight.
const MOST_STYLED = 3000;
const PIECE = /[\s\S]{1,1500}/gu;
const BAR = spokenAs('', dim('│ '));
const COLUMN_GAP = spokenAs(', ', dim(' │ '));

const parser = lastCall(() => {
  const markdown = new MarkdownIt().disable(['reference', 'entity', 'strikethrough', 'autolink']);
  markdown.inline.ruler.before('escape', 'literal', keepLiteral);
  return Object.assign(markdown, { normalizeLink: (url: string) => url, validateLink: () => true });
});

/** A table is set in columns if they fit in `width`. */
export const markdownLines = (text: string, width?: number): Line[] =>
  drawnLines(linesOf(text), width).flatMap((line) => (line === null ? [] : [line]));

/** For a place that has one row or a few: the same words, with no blocks. */
export const runOn = (text: string, limit: number): Styled =>
  joined(
    markdownLines(clip(text, limit)).map((line) => partsOf(line).body),
    ' ',
  );

/** One for each of the lines. It is null for one that is only markup, such as a code fence. */
export function drawnLines(source: readonly string[], width = 72): (Line | null)[] {
  const tokens: Token[] = [];
  parser().block.parse(source.join('\n'), parser(), {}, tokens);
  const drawn: (Line | null)[] = source.map((line) => (/^[\s>]*$/.test(line) ? '' : exactly(line)));
  // What the open quotes and list items put before a line. An item's mark comes once, and then its indent.
  const leads: { first?: Styled; rest: Styled }[] = [];
  function put(at: number, body: Styled, own?: Styled) {
    drawn[at] = { lead: [leads.map(({ first, rest }) => first ?? rest), own], body };
    for (const lead of leads) lead.first = undefined;
  }

  for (const [index, token] of tokens.entries()) {
    const [from = 0, to = 0] = token.map ?? [];
    const [next, afterNext] = [tokens[index + 1], tokens[index + 2]];
    if (token.type === 'blockquote_open') leads.push({ rest: BAR });
    else if (token.type === 'list_item_open') {
      const mark = itemMark(token, next?.type === 'paragraph_open' ? afterNext : undefined);
      leads.push({ first: dim(mark), rest: spaces(mark.length) });
    } else if (token.type === 'blockquote_close' || token.type === 'list_item_close') leads.pop();
    else if (token.type === 'hr') put(from, spokenAs('', dim('─'.repeat(24))));
    else if (token.type === 'fence' || token.type === 'code_block') {
      drawn.fill(null, from, to);
      const lines = token.content ? token.content.replace(/\n$/, '').split('\n') : [];
      for (const [row, line] of lines.entries()) put(from + row + (token.markup ? 1 : 0), exactly(line), BAR);
    } else if (token.type === 'heading_open') {
      drawn.fill(null, from, to);
      for (const [row, line] of (next?.content ?? '').split('\n').entries())
        put(from + row, bold(token.tag <= 'h2' ? accent(inline(line)) : inline(line)));
    } else if (token.type === 'paragraph_open') {
      const lines = leads.length > 0 ? (next?.content.split('\n') ?? []) : source.slice(from, to);
      for (const [row, line] of lines.entries()) put(from + row, inline(line));
    } else if (token.type === 'table_open')
      for (const [row, line] of tableRows(source.slice(from, to), width).entries()) put(from + row, line);
  }
  return drawn;
}

const exactly = (text: string): Styled => (text.length > MOST_STYLED ? (text.match(PIECE) ?? []) : text);

/** A task's box is taken from its text. */
function itemMark({ info: number, markup }: Token, text?: Token): string {
  const [box, tick] = text?.content.match(/^\[([ xX])\] /) ?? [];
  if (text && box) text.content = text.content.slice(box.length);
  const mark = box && (tick === ' ' ? '○ ' : '✓ ');
  return number ? `${number}${markup} ${mark ?? ''}` : (mark ?? '• ');
}

/** The cells are taken from the lines, since the parser drops those beyond the heading's, and splits a code span. */
function tableRows([head = '', , ...body]: readonly string[], width: number): Styled[] {
  const cellsOf = (line: string) => line.replace(/^[\s>]*\|?|(?<!\\)\|\s*$/g, '').match(/(?:\\.|`[^`]*`|[^|])+/g) ?? [];
  const rows = [head, ...body].map((line) => cellsOf(line).map((cell) => inline(cell.trim())));
  const count = Math.max(...rows.map((cells) => cells.length));
  const widths = Array.from({ length: count }, (_, column) => widest(rows.map((cells) => cells[column])));
  const rule = widths.map((columns) => '─'.repeat(columns)).join('─┼─');
  const fits = measure(rule) <= width;
  const [first, ...others] = rows.map((cells) =>
    joined(fits ? cells.map((cell, column) => fit(cell, widths[column] ?? 0)) : cells, COLUMN_GAP),
  );
  return [bold(first), spokenAs('', dim(fits ? rule : '─'.repeat(24))), ...others];
}

/** One line of text, with its code, emphasis and links. */
export function inline(text: string): Styled {
  if (text.length > MOST_STYLED || !/[`*]|(?<!\w)_|\]\(|\\[_|]/.test(text)) return exactly(text);
  return spansIn(parser().parseInline(text, {})[0]?.children?.values() ?? [].values());
}

/** Up to the token that closes the span that they are in. */
function spansIn(tokens: Iterator<Token>): Styled[] {
  const spans: Styled[] = [];
  for (let { value: token } = tokens.next(); token && token.nesting >= 0; token = tokens.next().value) {
    const { type, content }: Token = token;
    if (type === 'strong_open') spans.push(bold(spansIn(tokens)));
    else if (type === 'em_open') spans.push(italic(spansIn(tokens)));
    else if (type === 'link_open') spans.push(spansIn(tokens), target(token));
    else if (type === 'image') spans.push(content, target(token));
    else spans.push(type === 'code_inline' ? accent(content) : type.endsWith('break') ? ' ' : content);
  }
  return spans;
}

const target = ({ attrs }: Token): Styled => dim(` (${oneLine((attrs ?? []).map(([, value]) => value).join(' '))})`);

// A glob, `__init__.py`, `a*b*c`, a Windows path, a regular expression and `list[i](x)` are no markup.
const LITERAL = /(?<=\/)\*+|(?<=['"=])\*(?!\*)(?=\S*['"])|\*+(?=\/|\.\w)|(?<=\w)\*+(?=\w)|__+|\\(?![*_`|<])|(?<=\w)\[/y;

function keepLiteral(state: StateInline, silent: boolean): boolean {
  LITERAL.lastIndex = state.pos;
  const [text] = LITERAL.exec(state.src) ?? [];
  if (!text) return false;
  if (!silent) state.pending += text;
  state.pos += text.length;
  return true;
}
