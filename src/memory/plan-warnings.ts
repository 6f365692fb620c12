// Warnings for what looks meant as a card, or as part of one, and lies in no card.
import { fieldOf } from './card-fields.ts';
import { cardHeadingOf, isNumbered } from './card-heading.ts';
import { strayCommandIn } from './gate-commands.ts';
import { listLineOf, writtenIdOf } from './item-line.ts';
import { labelOf } from './label.ts';
import { type Line, type Literal, visible } from './markdown.ts';
import type { Part } from './outline.ts';

export type Warn = (line: Pick<Line, 'number'>, cause: string) => void;

export const CARD_FORM = 'Start a card with a heading such as "## S1 — Title".';

/** "Step 2", "Task #2" */
const STEP_IN_WORDS = /^\P{L}{0,9}(?:step|task|card|story) ?#?\d/iu;
/** "s 2", "~~S2~~", or an ID in another script; with the two characters that follow. */
const NEARLY_AN_ID = /^\P{L}{0,9}\p{L}{1,2}[- ]?\d{1,6}[a-z]?(?![\p{L}\d])(.{0,2})/u;
/** "2. Pay", "Phase 2", "pay — Take the money" */
const NUMBERED_OR_NAMED = /^\P{L}{0,4}\d|^\S{1,30} ?\d|^\S{1,30} [—–-] /u;
/** Labels that the project's context has no other use for. */
const ONLY_IN_CARDS = /^(?:depends on|target files|do|\w+ gates)$/;

/** Above the first card, plain boxes are the project's context. Further down they look like lost work. */
export function warnOutsideCards({ lines, card: placeholder }: Part, isContext: boolean, warn: Warn): void {
  const seen = lines.filter(({ literal }) => !literal);
  const [first] = lines;
  if (placeholder) {
    const filled = seen.find((line) => isFilledItem(line, placeholder.id));
    if (filled) warn(filled, `${placeholder.id} is no card while its title is a placeholder. Give it a title.`);
  } else if (first?.heading && looksLikeCard(first.heading.title, seen, isContext)) {
    warn(first, `This heading is not read as a card, nor is anything under it. ${CARD_FORM}`);
  } else {
    for (const line of seen) {
      const id = line.heading ? undefined : cardIdWithoutHeading(line);
      if (id && isNumbered(id) && !id.startsWith('ADR')) warn(line, `This is not read as a card. ${CARD_FORM}`);
    }
    const stray = seen.find((line) => isPartOfACard(line, isContext));
    if (stray) warn(stray, `This is in no card, so it is not read. ${CARD_FORM} Give its sections deeper headings.`);
  }
}

/** What keeps lines from being read wherever they are. */
export function warnOfHiddenText(lines: Line[], warn: Warn): void {
  const coloured = lines.find(({ text, literal }) => !literal && text.includes('\x1b'));
  if (coloured) warn(coloured, 'Terminal codes can keep a line from being read. Remove them here and below.');
  for (const line of lines) {
    const { literal } = line;
    if (line !== literal?.lines[0]) continue;
    const { missingEnd } = literal;
    if (missingEnd) warn(line, `This is never closed, so nothing below it is read. End it with ${missingEnd}.`);
    else if (swallowsAFence(literal)) warn(line, 'This code fence seems left open, and hides what follows. Close it.');
  }
}

/** The ID in a card's heading that is in bold, in a quote, indented, or has no marks at all. */
export function cardIdWithoutHeading({ text }: Line): string | undefined {
  const title = visible(text.slice(0, 200).replace(/^[\s>#＃*_\\]+/, ''));
  const isSetOff = /^\S+ ?[—–:-]/.test(title) && !listLineOf({ text });
  return isSetOff ? cardHeadingOf({ heading: { level: 2, title } })?.id : undefined;
}

/** A fence that was left open takes the next one's first line for content. */
function swallowsAFence({ kind, lines: [first, ...rest] }: Literal): boolean {
  const marks = /`{3,}|~{3,}/.exec(first?.text ?? '')?.[0] ?? '';
  const opens = (text: string) => text.startsWith(marks) && /^[`~]+\w/.test(text);
  return kind === 'fence' && rest.some(({ text }) => opens(text.trim()));
}

function looksLikeCard(title: string, lines: Line[], isContext: boolean): boolean {
  const afterId = NEARLY_AN_ID.exec(title)?.[1];
  // Above the cards, "S3 bucket names" is likely to be prose.
  const hasId = afterId !== undefined && !(isContext && /\p{L}/u.test(afterId));
  const listsWork = NUMBERED_OR_NAMED.test(title) && lines.some((line) => listLineOf(line)?.box);
  return hasId || listsWork || STEP_IN_WORDS.test(title);
}

function isPartOfACard(line: Line, isContext: boolean): boolean {
  const written = line.heading?.title ?? line.text;
  const listed = listLineOf({ text: written });
  if (listed?.box) {
    const text = written.slice(listed.textAt);
    return !isContext || writtenIdOf(text, '') !== undefined || strayCommandIn(text) !== undefined;
  }
  const label = labelOf(line);
  const field = fieldOf(label);
  const isGates = field === 'objective' || field === 'judgment';
  return Boolean(field && label?.marked && (ONLY_IN_CARDS.test(label.name) || (isGates && !isContext)));
}

function isFilledItem(line: Line, cardId: string): boolean {
  const listed = listLineOf(line);
  const text = line.text.slice(listed?.textAt);
  return Boolean(listed?.box) && /^\s*[\p{L}`]/u.test(text.slice(writtenIdOf(text, cardId)?.length));
}
