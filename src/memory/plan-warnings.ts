// Warnings for what looks meant as a card, or as part of one, and lies in no card.
import { plainText } from '../base/text.ts';
import { listLineOf, writtenIdOf } from './cards/body.ts';
import { cardHeadingOf, fieldMeantBy, fieldOf, isNumbered, namesGates } from './cards/fields.ts';
import { strayCommandsIn } from './cards/gate-commands.ts';
import { type FileLine, type Literal, labelOf, visible } from './markdown/markdown.ts';
import type { PlanPart } from './plan-parts.ts';

/** `holds` is the ID of the card that must not start until this is mended. */
export type Warn = (line: Pick<FileLine, 'number'>, cause: string, holds?: string) => void;

export const CARD_FORM = 'Start a card with a heading such as "## S1 — Title".';

/** "Step 2", "Task #2" */
const STEP_IN_WORDS = /^\P{L}{0,9}(?:step|task|card|story) ?#?\d/iu;
/** "s 2", "~~S2~~", or an ID in another script; with the two characters that follow. */
const NEARLY_AN_ID = /^\P{L}{0,9}\p{L}{1,2}[- ]?\d{1,6}[a-z]?(?![\p{L}\d])(.{0,2})/u;
/** "2. Pay", "Phase 2", "pay — Take the money" */
const NUMBERED_OR_NAMED = /^\P{L}{0,4}\d|^\S{1,30} ?\d|^\S{1,30} [—–-] /u;
/** Labels that the project's context has no other use for. */
const ONLY_IN_CARDS = /^(?:depends on|target files|do|\w+ gates)$/;
const ABOUT_CHECKS = /test|check|valid|verif|gate|criteri/i;

/**
 * Above the first card, plain boxes are the project's context. Further down they look like lost work, and gates look
 * like those of the card `above`.
 */
export function warnOutsideCards(part: PlanPart, warn: Warn, isContext: boolean, above?: string): void {
  const { lines, card: placeholder } = part;
  const seen = lines.filter(({ literal }) => !literal);
  const [first] = lines;
  if (placeholder) {
    const filled = seen.find((line) => isFilledItem(line, placeholder.id));
    if (filled) warn(filled, `${placeholder.id} is no card while its title is a placeholder. Give it a title.`);
  } else if (first && looksLikeCard(lines, isContext)) {
    warn(first, `This heading is not read as a card, nor is anything under it. ${CARD_FORM}`);
  } else {
    for (const line of seen) {
      const id = line.heading ? undefined : cardIdWithoutHeading(line);
      if (id && isNumbered(id) && !id.startsWith('ADR')) warn(line, `This is not read as a card. ${CARD_FORM}`);
    }
    const fallen = fallenGates(seen, above);
    for (const [id, line] of fallen) {
      const cause = `This is in no card, so it is not read. If it is a gate of ${id}, move it into that card, under a deeper heading. If not, say it in plain words.`;
      warn(line, cause, id);
    }
    const stray = fallen.size === 0 && seen.find((line) => isPartOfACard(line, isContext));
    if (stray) warn(stray, `This is in no card, so it is not read. ${CARD_FORM} Give its sections deeper headings.`);
  }
}

/** What keeps lines from being read wherever they are. If those are gates, it holds the card `cardId`. */
export function warnOfHiddenText(lines: FileLine[], warn: Warn, cardId?: string): void {
  const heldBy = (hidden: FileLine[]) =>
    hidden.some(({ text }) => looksLikeGate({ text: plainText(text) })) ? cardId : undefined;
  const coloured = lines.filter(({ text, literal }) => !literal && text.includes('\x1b'));
  if (coloured[0])
    warn(coloured[0], 'Terminal codes can keep a line from being read. Remove them here and below.', heldBy(coloured));
  for (const line of lines) {
    const { literal } = line;
    if (line !== literal?.lines[0]) continue;
    const { kind, missingEnd } = literal;
    if (missingEnd) {
      // The mark that is missing may be that of an earlier fence, which then ran on to this one.
      const hidden = kind === 'fence' ? lines.filter((each) => each.literal?.kind === kind) : literal.lines;
      warn(line, `This is never closed, so nothing below it is read. End it with ${missingEnd}.`, heldBy(hidden));
    } else if (swallowsAnother(literal)) {
      const name = kind === 'fence' ? 'code fence' : kind;
      warn(line, `This ${name} seems left open, and hides what follows. Close it.`, heldBy(literal.lines));
    }
  }
}

/** A plan pasted from a chat comes in a fence. Beside real cards, such a fence is an example. */
export function warnOfFencedCards(lines: FileLine[], warn: Warn): void {
  const fenced = lines.find(
    (line) => line.literal?.kind === 'fence' && /^\s*#/.test(line.text) && cardIdWithoutHeading(line),
  );
  const [opening] = fenced?.literal?.missingEnd ? [] : (fenced?.literal?.lines ?? []);
  if (opening) warn(opening, 'Cards in a code fence are not read. Remove the lines that open and close it.');
}

/** The label over a card's gates, or an item that by its ID or its command is one. */
export function looksLikeGate(line: Pick<FileLine, 'text' | 'heading'>): boolean {
  const listed = listLineOf(line);
  const text = visible(line.text.slice(listed?.textAt));
  if (listed && (gateOwnerIn(text) !== undefined || strayCommandsIn(text).some(({ isGate }) => isGate))) return true;
  const title = /^ {0,3}#{1,6} (.*)/.exec(line.text)?.[1];
  const label = labelOf({ text: line.text, heading: line.heading ?? (title ? { level: 3, title } : undefined) });
  if (!label?.marked || listed?.box) return false;
  return namesGates(label.name) || (label.name.length > 8 && namesGates(fieldMeantBy(label) ?? ''));
}

/** For each card, the first line that seems to be of its gates. A command among mere notes does not. */
function fallenGates(lines: FileLine[], above: string | undefined): Map<string, FileLine> {
  const isAboutChecks = ABOUT_CHECKS.test(lines[0]?.heading?.title ?? '');
  const fallen = new Map<string, FileLine>();
  for (const line of lines) {
    const listed = listLineOf(line);
    const text = visible(line.text.slice(listed?.textAt));
    const isGate = isAboutChecks
      ? looksLikeGate(line) || strayCommandsIn(text).some((stray) => stray.isGate)
      : (!listed || listed.box) && looksLikeGate(line);
    const id = (listed && gateOwnerIn(text)) || (isGate ? above : undefined);
    if (id && !fallen.has(id)) fallen.set(id, line);
  }
  return fallen;
}

/** `S2` for an item that starts with `[S2.O1]`, and '' for `[O1]`. */
const gateOwnerIn = (text: string): string | undefined => /^(.*)\.[OJ]\d+$/.exec(writtenIdOf(text, '')?.id ?? '')?.[1];

/** The ID in a card's heading that is in bold, in a quote, indented, or has no marks at all. */
export function cardIdWithoutHeading({ text }: FileLine): string | undefined {
  const title = visible(text.slice(0, 200).replace(/^[\s>#＃*_\\]+/, ''));
  const isSetOff = /^\S+ ?[—–:-]/.test(title) && !listLineOf({ text });
  return isSetOff ? cardHeadingOf({ heading: { level: 2, title } })?.id : undefined;
}

/** A fence or a comment that was left open takes the start of the next one for content. */
function swallowsAnother({ kind, lines: [first, ...rest] }: Literal): boolean {
  if (kind === 'comment') return rest.some(({ text }) => text.includes('<!--'));
  const marks = /`{3,}|~{3,}/.exec(first?.text ?? '')?.[0] ?? '';
  const opens = (text: string) => text.startsWith(marks) && /^[`~]+\w/.test(text);
  return rest.some(({ text }) => opens(text.trim()));
}

export function looksLikeCard(lines: FileLine[], isContext: boolean): boolean {
  const title = lines[0]?.heading?.title ?? '';
  const afterId = NEARLY_AN_ID.exec(title)?.[1];
  // Above the cards, "S3 bucket names" is likely to be prose.
  const hasId = afterId !== undefined && !(isContext && /\p{L}/u.test(afterId));
  const listsWork = NUMBERED_OR_NAMED.test(title) && lines.some((line) => !line.literal && listLineOf(line)?.box);
  return hasId || listsWork || STEP_IN_WORDS.test(title);
}

function isPartOfACard(line: FileLine, isContext: boolean): boolean {
  const written = line.heading?.title ?? line.text;
  const listed = listLineOf({ text: written });
  if (listed?.box) {
    const text = written.slice(listed.textAt);
    return !isContext || writtenIdOf(text, '') !== undefined || strayCommandsIn(text).length > 0;
  }
  const label = labelOf(line);
  const field = fieldOf(label);
  const isGates = field === 'objective' || field === 'judgment';
  return Boolean(field && label?.marked && (ONLY_IN_CARDS.test(label.name) || (isGates && !isContext)));
}

function isFilledItem(line: FileLine, cardId: string): boolean {
  const listed = listLineOf(line);
  const text = line.text.slice(listed?.textAt);
  return Boolean(listed?.box) && /^\s*[\p{L}`]/u.test(text.slice(writtenIdOf(text, cardId)?.length));
}
