// Warnings for what looks meant as a card, field or gate and is not read as one.
import { nearest } from '../base/nearest.ts';
import { oneLine } from '../base/text.ts';
import type { Body, Section } from './card-body.ts';
import { FIELD_NAMES, fieldOf } from './card-fields.ts';
import { cardHeadingOf, sameSeries } from './card-heading.ts';
import { commandsIn, hasLoneBacktick, looksRunnable, missedCommandIn, strayCommandIn } from './gate-commands.ts';
import { listLineOf, writtenIdOf } from './item-line.ts';
import { labelOf, saysNone } from './label.ts';
import { type Line, type Literal, visible } from './markdown.ts';
import type { Part } from './outline.ts';
import type { Card, Item } from './plan.ts';

export type Warn = (line: Pick<Line, 'number'>, cause: string) => void;

const CARD_FORM = 'Start a card with a heading such as "## S1 — Title".';
const GATE_FORM = 'Write it as "- [ ] `$ command`" under "### Objective gates".';

export function warnInCard(card: Pick<Card, 'id' | 'items'>, body: Body, warn: Warn): void {
  for (const item of card.items) {
    const cause = missInItem(item, card.id);
    if (cause && body.items.length > 0) warn({ number: item.line }, cause);
  }
  for (const { line, values } of body.fields) {
    const second = /(?:\*\*|__|[|·;,] )([a-z ]{2,20})(?:\*\*|__)?:/i.exec(values[0]?.text ?? '')?.[1];
    if (second && FIELD_NAMES.includes(second.toLowerCase()))
      warn(line, `"${second}" is not read here. Give it a line of its own.`);
  }
  for (const { line, section } of body.prose) {
    const cause = line.literal ? missInLiteral(line.literal, card.id, section) : missInProse(line, card.id, section);
    if (cause) warn(line, cause);
  }
}

/** Above the first card, plain boxes are the project's context. Further down they look like lost work. */
export function warnOutsideCards({ lines, card: placeholder }: Part, isContext: boolean, warn: Warn): void {
  const warnAt = (line: Line | undefined, cause: string) => line && warn(line, cause);
  const seen = lines.filter(({ literal }) => !literal);
  const hasBoxes = seen.some((line) => listLineOf(line)?.box);
  const [first] = lines;
  if (placeholder) {
    const filled = seen.find((line) => isFilledItem(line, placeholder.id));
    warnAt(filled, `${placeholder.id} is not read as a card while its title is a placeholder. Give it a title.`);
  } else if (first?.heading && looksLikeCard(first.heading.title, { hasBoxes, isContext })) {
    warn(first, `This heading is not read as a card, nor is anything under it. ${CARD_FORM}`);
  } else {
    const lost = seen.filter((line) => !line.heading && isCardWithoutHeading(line));
    for (const line of lost) warn(line, `This is not read as a card. ${CARD_FORM}`);
    const stray = seen.find((line) => isPartOfACard(line, isContext));
    warnAt(stray, `This is in no card, so it is not read. ${CARD_FORM} Give a card's sections deeper headings.`);
  }
  for (const line of lines) {
    if (line === line.literal?.lines[0] && swallowsAFence(line.literal)) warn(line, UNCLOSED_FENCE);
  }
}

const UNCLOSED_FENCE = 'This code fence seems to be left open, and hides what follows it. Close it.';

function missInItem({ id, kind, text }: Item, cardId: string): string | undefined {
  if (text === '') return 'This item has no text. Say what it asks for, or remove it.';
  if (!id.toLowerCase().startsWith(`${cardId.toLowerCase()}.`)) {
    return `${id} is read as an item of ${cardId}. If a card should start above it, mend that heading; if not, change the ID.`;
  }
  if (kind !== 'objective') {
    const stray = strayCommandIn(text);
    return stray && `"${oneLine(stray, 60)}" is not run, because ${id} is no Objective gate. ${GATE_FORM}`;
  }
  const missed = oneLine(missedCommandIn(text) ?? '', 60);
  if (missed) return `"${missed}" is not run. To have it run, write it as \`$ ${missed}\`.`;
  return hasLoneBacktick(text) ? 'A backtick is not closed here, so a command may not be run. Close it.' : undefined;
}

function missInProse(line: Line, cardId: string, section: Section | undefined): string | undefined {
  const text = line.heading?.title ?? visible(line.text.slice(listLineOf(line)?.textAt));
  const inner = line.heading && cardHeadingOf(line);
  if (inner && /\d/.test(inner.id))
    return `${inner.id} is read as a section of ${cardId}. To make it a card, give it the same number of #.`;
  if (isCardWithoutHeading(line, cardId)) return `This is read as part of ${cardId}, not as a card. ${CARD_FORM}`;
  if (/^\s*(?:[>|#]|<\w|<!--).{0,200}?(?<!\w)\[[ xX]\](?!\()/.test(line.text))
    return 'A box in a heading, a quote, a table or HTML is not read. Start the line with "- [ ]".';
  if (writtenIdOf(text, cardId) && text.startsWith('['))
    return 'This is not read as an item. Start the line with "- [ ]".';
  const label = labelOf({ ...line, text: line.text.replace(/^\s{0,9}>\s?/, '') });
  const field = fieldOf(label);
  if (field && /^\s*>/.test(line.text))
    return field === 'prose' ? undefined : 'A field in a quote is not read. Remove the ">".';
  const meant = label && !field ? meantField(label.name, label.marked) : fieldWithoutColon(text);
  if (meant) return `This is not read as "${meant}". If it is meant as that, write "**${meant}:**".`;
  const isGateSection = section !== undefined && section.kind !== 'do';
  const command = isGateSection ? (commandsIn(text)[0] ?? missedCommandIn(text)) : strayCommandIn(text);
  if (command && (isGateSection || text.startsWith('`'))) return `"${oneLine(command, 60)}" is not run. ${GATE_FORM}`;
  const isLostGate = isGateSection && !section.hasItems && !saysNone(text) && !text.endsWith(':');
  return isLostGate ? 'This is not read as a gate. Start the line with "- [ ]".' : undefined;
}

function meantField(name: string, isMarked: boolean): string | undefined {
  const loose = isMarked ? LOOSE_NAMES.find(([pattern]) => pattern.test(name))?.[1] : undefined;
  const near =
    name.length > 3 && !/^(?:goals|risks|task|states?|verified)$/.test(name) ? nearest(name, FIELD_NAMES) : undefined;
  const meant = loose ?? (near === 'goal' ? undefined : near);
  return meant && meant.charAt(0).toUpperCase() + meant.slice(1);
}

const LOOSE_NAMES: [RegExp, string][] = [
  [/^(?:judge?ment|review|subjective) (?:gate|check|criteri)/, 'judgment gates'],
  [/^(?!stop )(?:\p{L}+ ){1,3}gates$|^objective /u, 'objective gates'],
  [/^(?:files|target|files to \p{L}+)$/u, 'target files'],
  [/^(?:requires|after|needs|prerequisites?|deps)$/, 'depends on'],
];

function fieldWithoutColon(text: string): string | undefined {
  const name =
    /^(?:\*\*([A-Za-z ]{4,20})\*\* |(Depends on) [A-Z]+-?\d|(Objective gates|Judge?ment gates|Target files)$)/i.exec(
      text,
    );
  const written = name?.slice(1).join('');
  return written && /^(?:depends on|target files|profile|risk|status|\w+ gates)$/i.test(written) ? written : undefined;
}

function missInLiteral(literal: Literal, cardId: string, section: Section | undefined): string | undefined {
  if (literal.kind === 'comment' || literal.missingEnd) return undefined;
  if (swallowsAFence(literal)) return UNCLOSED_FENCE;
  const hidden = literal.lines.find((line) => {
    const listed = listLineOf(line);
    if (listed) return writtenIdOf(line.text.slice(listed.textAt), cardId)?.id.startsWith(`${cardId}.`);
    return line.text.startsWith('#') && isCardWithoutHeading(line, cardId);
  });
  if (hidden) return `Line ${hidden.number} is inside this code fence, so it is not read. Close the fence above it.`;
  const isScript = literal.lines.some(({ text }) => looksRunnable(visible(text)));
  return section?.kind === 'objective' && (isScript || !section.hasItems)
    ? `A code block is never run. ${GATE_FORM}`
    : undefined;
}

/** A fence that was left open takes the next one's first line for content. */
function swallowsAFence({ kind, lines: [first, ...rest], missingEnd }: Literal): boolean {
  const marks = /`{3,}|~{3,}/.exec(first?.text ?? '')?.[0] ?? '';
  const opens = (text: string) => text.startsWith(marks) && /^[`~]+\w/.test(text);
  return kind === 'fence' && !missingEnd && rest.some(({ text }) => opens(text.trim()));
}

function looksLikeCard(title: string, { hasBoxes, isContext }: { hasBoxes: boolean; isContext: boolean }): boolean {
  if (/^\P{L}{0,9}(?:step|task|card|story) ?#?\d/iu.test(title)) return true;
  const afterId = /^\P{L}{0,9}\p{L}{1,2}[- ]?\d{1,6}[a-z]?(?![\p{L}\d])(.{0,2})/u.exec(title)?.[1];
  // Above the cards, "S3 bucket names" is likely to be prose.
  if (afterId !== undefined && !(isContext && /\p{L}/u.test(afterId))) return true;
  return hasBoxes && /^\P{L}{0,4}\d|^\S{1,30} ?\d|^\S{1,30} [—–-] /u.test(title);
}

/** A card's heading in bold, in a quote, indented, or with no marks at all. */
function isCardWithoutHeading({ text }: Line, seriesId?: string): boolean {
  const [marks = ''] = /^[\s>#＃*_\\]{0,20}/.exec(text) ?? [];
  const title = visible(text.slice(marks.length, marks.length + 200));
  const card = /^\S+ ?[—–:-]/.test(title) ? cardHeadingOf({ heading: { level: 2, title } }) : undefined;
  if (!card || listLineOf({ text })) return false;
  return seriesId
    ? sameSeries(card.id, seriesId) && card.id !== seriesId
    : /^(?:[A-Z]|[A-Z]+-)\d+[a-z]?$/.test(card.id) && !card.id.startsWith('ADR');
}

function isPartOfACard(line: Line, isContext: boolean): boolean {
  const listed = listLineOf({ text: line.heading?.title ?? line.text });
  if (listed?.box) {
    const text = line.text.slice(listed.textAt);
    return !isContext || writtenIdOf(text, '') !== undefined || strayCommandIn(text) !== undefined;
  }
  const label = labelOf(line);
  return Boolean(label?.marked && /^(?:depends on|target files|do|\w+ gates)$/.test(label.name) && fieldOf(label));
}

function isFilledItem(line: Line, cardId: string): boolean {
  const listed = listLineOf(line);
  const text = line.text.slice(listed?.textAt);
  return Boolean(listed?.box) && /^[\p{L}`]/u.test(text.slice(writtenIdOf(text, cardId)?.length));
}
