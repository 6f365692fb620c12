// Warnings for what, inside a card, looks meant as a card, field or gate and is not read as one.
import { capitalised, oneLine } from '../base/text.ts';
import type { Body, Section } from './card-body.ts';
import { fieldMeantBy, fieldOf, isFieldName } from './card-fields.ts';
import { cardHeadingOf, sameSeries } from './card-heading.ts';
import { hasLoneBacktick } from './code-spans.ts';
import { commandsIn, looksRunnable, missedCommandIn, strayCommandIn } from './gate-commands.ts';
import { isItemOf, listLineOf, writtenIdOf } from './item-line.ts';
import { labelOf, saysNone } from './label.ts';
import { type Line, type Literal, visible } from './markdown.ts';
import type { Card, Item } from './plan.ts';
import { CARD_FORM, cardIdWithoutHeading, type Warn } from './plan-warnings.ts';

const ITEM_FORM = 'Start a line with "- [ ]".';
const GATE_FORM = 'Write it as "- [ ] `$ command`" under "### Objective gates".';

const BOX_IN_ITEM = /^[^`]*?(?:^|[-*+]) ?\[[ xX]\] /;
const BOX_IN_OTHER_BLOCK = /^\s*(?:[>|#]|<\w|<!--).{0,200}?(?<!\w)\[[ xX]\](?!\()/;
const LABEL_IN_VALUE = /(?:\*\*|__|[|·;,] )([a-z ]{2,20})(?:\*\*|__)?:/i;
const LABELS_WITHOUT_COLON = [
  /^\*\*(depends on|target files|profile|role|risk|status|\w{1,12} gates)\*\* /i,
  /^(Depends on) [A-Z]+-?\d/,
  /^(objective gates|judge?ment gates|target files)$/i,
];

export function warnInCard({ id, items }: Pick<Card, 'id' | 'items'>, body: Body, warn: Warn): void {
  const warnIf = (number: number, cause: string | undefined) => cause && warn({ number }, cause);
  for (const item of body.items.length > 0 ? items : []) warnIf(item.line, missInItem(item, id));
  for (const { line, values } of body.fields) warnIf(line.number, missInValue(values[0]?.text ?? ''));
  for (const { line, section } of body.prose) {
    const cause = line.literal
      ? missInLiteral(line.literal, id, section)
      : (missedCard(line, id) ?? missedItem(line, id) ?? missedField(line) ?? missedGate(line, section));
    warnIf(line.number, cause);
  }
}

function missInItem({ id, kind, text }: Item, cardId: string): string | undefined {
  if (text === '') return 'This item has no text. Say what it asks for, or remove it.';
  if (!id.toLowerCase().startsWith(`${cardId.toLowerCase()}.`)) {
    return `${id} is read as an item of ${cardId}. Change the ID, or mend the heading of the card that it belongs to.`;
  }
  if (BOX_IN_ITEM.test(text)) return `A second box is read as part of ${id}. ${ITEM_FORM}`;
  if (kind !== 'objective') {
    const stray = strayCommandIn(text);
    return stray && `"${oneLine(stray, 60)}" is not run, because ${id} is no Objective gate. ${GATE_FORM}`;
  }
  const missed = oneLine(missedCommandIn(text) ?? '', 60);
  if (missed) return `"${missed}" is not run. To have it run, write it as \`$ ${missed}\`.`;
  return hasLoneBacktick(text) ? 'A backtick is not closed here, so a command may not be run. Close it.' : undefined;
}

function missInValue(value: string): string | undefined {
  const name = LABEL_IN_VALUE.exec(value)?.[1] ?? '';
  return isFieldName(name) ? `"${name}" is not read here. Give it a line of its own.` : undefined;
}

function missInLiteral({ kind, lines, missingEnd }: Literal, cardId: string, section?: Section): string | undefined {
  if (kind === 'comment' || missingEnd) return undefined;
  const hidden = lines.find((line) => isItemOf(cardId, line) || (line.text.startsWith('#') && isSibling(line, cardId)));
  if (hidden) return `Line ${hidden.number} is inside this code fence, so it is not read. Close the fence above it.`;
  if (section?.kind !== 'objective') return undefined;
  const isMeantToRun = !section.hasItems || lines.some(({ text }) => looksRunnable(visible(text)));
  return isMeantToRun ? `A code block is never run. ${GATE_FORM}` : undefined;
}

function missedCard(line: Line, cardId: string): string | undefined {
  const id = cardHeadingOf(line)?.id ?? '';
  if (/\d/.test(id)) return `${id} is read as a section of ${cardId}. To make it a card, give it as many # as that.`;
  return isSibling(line, cardId) ? `This is read as part of ${cardId}, not as a card. ${CARD_FORM}` : undefined;
}

function missedItem(line: Line, cardId: string): string | undefined {
  if (BOX_IN_OTHER_BLOCK.test(line.text)) return `A box in a heading, quote, table or HTML is not read. ${ITEM_FORM}`;
  const text = wordsOf(line);
  return text.startsWith('[') && writtenIdOf(text, cardId) ? `This is not read as an item. ${ITEM_FORM}` : undefined;
}

function missedField(line: Line): string | undefined {
  const unquoted = line.text.replace(/^\s{0,9}>\s?/, '');
  const label = labelOf({ ...line, text: unquoted });
  const field = fieldOf(label);
  if (field && field !== 'prose' && unquoted !== line.text) return 'A field in a quote is not read. Remove the ">".';
  const withoutColon = () => LABELS_WITHOUT_COLON.map((form) => form.exec(wordsOf(line))?.[1]).find(Boolean);
  const meant = label && !field ? fieldMeantBy(label) : withoutColon();
  if (!meant || field) return undefined;
  const name = capitalised(meant);
  return `This is not read as "${name}". If it is meant as that, write "**${name}:**".`;
}

function missedGate(line: Line, section?: Section): string | undefined {
  const text = wordsOf(line);
  const isAmongGates = section !== undefined && section.kind !== 'do';
  const command = isAmongGates ? (commandsIn(text)[0] ?? missedCommandIn(text)) : strayCommandIn(text);
  if (command && (isAmongGates || text.startsWith('`'))) return `"${oneLine(command, 60)}" is not run. ${GATE_FORM}`;
  const isLost = isAmongGates && !section.hasItems && !saysNone(text) && !text.endsWith(':');
  return isLost ? `This is not read as a gate. ${ITEM_FORM}` : undefined;
}

function isSibling(line: Line, cardId: string): boolean {
  const id = cardIdWithoutHeading(line);
  return id !== undefined && id !== cardId && sameSeries(id, cardId);
}

const wordsOf = (line: Line): string => line.heading?.title ?? visible(line.text.slice(listLineOf(line)?.textAt));
