// Warnings for what, inside a card, looks meant as a card, field or gate and is not read as one.
import { capitalised, hasCurlyQuotes, oneLine } from '../../base/text.ts';
import { hasLoneBacktick } from '../markdown/code-spans.ts';
import { type FileLine, isBlank, type Literal, labelOf, saysNone, visible } from '../markdown/markdown.ts';
import type { Card, CardItem } from '../plan.ts';
import { CARD_FORM, cardIdWithoutHeading, looksLikeGate, type Warn } from '../plan-warnings.ts';
import { type Body, type CardSection, isItemOf, listLineOf, writtenIdOf } from './body.ts';
import { cardHeadingOf, fieldMeantBy, fieldOf, isFieldName, namesGates, sameSeries, statusIn } from './fields.ts';
import { commandsIn, looksRunnable, missedCommandIn, strayCommandsIn } from './gate-commands.ts';

/** One that `holds` would let the card land unchecked, or against the user's word. */
interface Miss {
  cause: string;
  holds?: boolean;
}

const ITEM_FORM = 'Start a line with "- [ ]".';
const GATE_FORM = 'Write it as "- [ ] `$ command`" under "### Objective gates"';
const OR_WORDS = 'or, if it is not to be run, say it in plain words with no command in them.';
const CURLY = 'A shell does not read curly quotes as quotes. Use straight ones.';

const BOX_IN_ITEM = /^[^`]*?(?:^|[-*+]) ?\[[ xX]\] /;
const BOX_IN_OTHER_BLOCK = /^\s*(?:[>|#]|<\w|<!--).{0,200}?(?<!\w)\[[ xX]\](?!\()/;
const LABEL_IN_VALUE = /(?:\*\*|__|[|·;,] )([a-z ]{2,20})(?:\*\*|__)?:/gi;
const LABELS_WITHOUT_COLON = [
  /^\*\*(depends on|target files|profile|role|risk|status|\w{1,12} gates)\*\* /i,
  /^(Depends on) [A-Z]+-?\d/,
  /^(objective gates|judge?ment gates|target files)$/i,
];
const VERIFY_WITH = /^(?:verify|check|test|validate)(?: it| this)? (?:with|by running|via|using):? `([^`]+)`\.?$/i;
const SHELL_FENCE = /(?:```|~~~) ?(?:(?:ba|z)?sh|shell|console)\s*$/;

export function warnInCard({ id, items }: Pick<Card, 'id' | 'items'>, body: Body, lines: FileLine[], warn: Warn): void {
  const warnIf = (number: number, miss?: Miss) => miss && warn({ number }, miss.cause, miss.holds ? id : undefined);
  const run = new Set(items.flatMap(({ commands }) => commands));
  for (const item of body.items.length > 0 ? items : []) warnIf(item.line, missInItem(item, id, run));
  for (const { line, values } of body.fields) warnIf(line.number, missInValue(values[0]?.text ?? ''));
  for (const { line, section } of body.prose) {
    const next = line.number - (lines[0]?.number ?? 1) + 1;
    const below = lines.slice(next, next + 3).find((each) => !isBlank(each) && !each.underline);
    const misses = line.literal
      ? [missInLiteral(line.literal, id, section)]
      : [missedCard(line, id), missedItem(line, id, section), missedField(line, below), missedGate(line, run, section)];
    warnIf(line.number, gravest(misses));
  }
}

const gravest = (misses: (Miss | undefined)[]) => misses.find((miss) => miss?.holds) ?? misses.find(Boolean);

function missInItem({ id, kind, text, commands }: CardItem, cardId: string, run: Set<string>): Miss | undefined {
  if (text === '') return { cause: 'This item has no text. Say what it asks for, or remove it.' };
  const isForeign = !id.toLowerCase().startsWith(`${cardId.toLowerCase()}.`);
  const foreign = `${id} is read as an item of ${cardId}. Change the ID, or fix the heading of the card that it belongs to.`;
  const asStatus = `This is read as ${id}. If it is the card's status, write it under the heading as "**Status:**".`;
  const secondBox = BOX_IN_ITEM.exec(text)?.[0];
  const hidesGate = kind !== 'do' || looksLikeGate({ text: `- [ ] ${text.slice(secondBox?.length)}` });
  return gravest([
    isForeign ? { cause: foreign } : undefined,
    /^status: ?[\w -]{1,20}$/i.test(text) ? { cause: asStatus, holds: true } : undefined,
    secondBox ? { cause: `A second box is read as part of ${id}. ${ITEM_FORM}`, holds: hidesGate } : undefined,
    commands.some(hasCurlyQuotes) ? { cause: CURLY, holds: true } : undefined,
    kind === 'objective' ? missInGate(text) : strayIn(text, run, `, because ${id} is no Objective gate`),
  ]);
}

function missInGate(text: string): Miss | undefined {
  const missed = oneLine(missedCommandIn(text) ?? '', 60);
  if (missed) return { cause: `"${missed}" is not run. Write it as \`$ ${missed}\` ${OR_WORDS}`, holds: true };
  const cause = 'A backtick is not closed here, so a command may not be run. Close it, or remove it.';
  return hasLoneBacktick(text) ? { cause, holds: true } : undefined;
}

function strayIn(text: string, run: Set<string>, why = ''): Miss | undefined {
  const strays = strayCommandsIn(text).filter(({ command }) => !run.has(command));
  return gravest(strays.map(({ command, isGate }) => ({ cause: notRun(command, why), holds: isGate })));
}

const notRun = (command: string, why = ''): string =>
  `"${oneLine(command, 60)}" is not run${why}. ${GATE_FORM} ${OR_WORDS}`;

function missInValue(value: string): Miss | undefined {
  const names = [...value.matchAll(LABEL_IN_VALUE)].map(([, name = '']) => name).filter(isFieldName);
  const holds = (name: string) => namesGates(name) || /^status$/i.test(name);
  const name = names.find(holds) ?? names[0];
  return name ? { cause: `"${name}" is not read here. Give it a line of its own.`, holds: holds(name) } : undefined;
}

function missInLiteral({ kind, lines, missingEnd }: Literal, cardId: string, section?: CardSection): Miss | undefined {
  if (kind === 'comment') return undefined;
  const hidden = lines.find((line) => isItemOf(cardId, line) || (line.text.startsWith('#') && isSibling(line, cardId)));
  if (hidden && !missingEnd) {
    const cause = `Line ${hidden.number} is inside this code fence, so it is not read. Close the fence above it or, in an example, use another ID.`;
    return { cause, holds: lines.some((line) => isItemOf(cardId, line) && looksLikeGate(line)) };
  }
  if (section?.kind !== 'objective') return undefined;
  const isShell = SHELL_FENCE.test(lines[0]?.text ?? '') || lines.some(({ text }) => looksRunnable(visible(text)));
  const cause = `A code block is never run. ${GATE_FORM} or, if it is an example, move it above the gates.`;
  return isShell || !section.hasItems ? { cause, holds: true } : undefined;
}

function missedCard(line: FileLine, cardId: string): Miss | undefined {
  const id = cardHeadingOf(line)?.id ?? '';
  if (/\d/.test(id))
    return { cause: `${id} is read as a section of ${cardId}. To make it a card, give it as many # as that.` };
  const cause = `This is read as part of ${cardId}, not as a card. ${CARD_FORM}`;
  return isSibling(line, cardId) ? { cause } : undefined;
}

function missedItem(line: FileLine, cardId: string, section?: CardSection): Miss | undefined {
  const box = BOX_IN_OTHER_BLOCK.exec(line.text)?.[0];
  const text = box ? line.text.slice(box.length).replace(/^[\s|]+|\s?(?:\||<\/\w+>)$/g, '') : wordsOf(line);
  const holds = isAmongGates(section) || looksLikeGate({ text: `- [ ] ${text}` });
  if (box)
    return { cause: `A box in a heading, quote, table or HTML is not read. ${ITEM_FORM} Or remove the box.`, holds };
  const hasId = text.startsWith('[') && writtenIdOf(text, cardId);
  return hasId ? { cause: `This is not read as an item. ${ITEM_FORM} Or remove the ID.`, holds } : undefined;
}

function missedField(line: FileLine, below: FileLine | undefined): Miss | undefined {
  const unquoted = line.text.replace(/^\s{0,9}>\s?/, '');
  const label = labelOf({ ...line, text: unquoted });
  const field = fieldOf(label);
  if (label && field && field !== 'prose' && unquoted !== line.text) {
    const holds = field === 'status' || namesGates(label.name);
    return { cause: 'A field in a quote is not read. Remove the ">", or use another word.', holds };
  }
  const withoutColon = () => LABELS_WITHOUT_COLON.map((form) => form.exec(wordsOf(line))?.[1]).find(Boolean);
  const meant = label && !field ? fieldMeantBy(label) : withoutColon();
  if (!meant || field) return undefined;
  const name = capitalised(meant);
  const cause = `This is not read as "${name}". If it is meant as that, write "**${name}:**". If not, use another word.`;
  if (!label) return { cause, holds: name === 'Status' || /gates$/i.test(name) };
  // "Rates" is one slip from "Gates", and "Stats" from "Status", so what follows must fit too.
  if (name === 'Status') return { cause, holds: statusIn(label.value) !== undefined || label.name !== 'stats' };
  const listed = below && listLineOf(below);
  const hasContent = label.value || listed || below?.literal;
  const listsGates = listed?.box || commandsIn(label.value).length > 0 || (label.name.length > 8 && hasContent);
  return { cause, holds: namesGates(meant) && Boolean(listsGates) };
}

function missedGate(line: FileLine, run: Set<string>, section?: CardSection): Miss | undefined {
  const text = wordsOf(line);
  if (!isAmongGates(section)) {
    const [, verifier = ''] = VERIFY_WITH.exec(text) ?? [];
    if (looksRunnable(verifier) && !run.has(verifier)) return { cause: notRun(verifier), holds: true };
    const stray = strayIn(text, run);
    return text.startsWith('`') || (stray?.holds && !fieldOf(labelOf(line))) ? stray : undefined;
  }
  const command = [...commandsIn(text), missedCommandIn(text)].find((each) => each && !run.has(each));
  if (command) return { cause: notRun(command), holds: true };
  const isLost = !section?.hasItems && !saysNone(text) && !text.endsWith(':');
  const cause = `This is not read as a gate. ${ITEM_FORM} Or, if it is none, move it above the gates.`;
  return isLost ? { cause, holds: true } : undefined;
}

const isAmongGates = (section?: CardSection): boolean => section !== undefined && section.kind !== 'do';

function isSibling(line: FileLine, cardId: string): boolean {
  const id = cardIdWithoutHeading(line);
  return id !== undefined && id !== cardId && sameSeries(id, cardId);
}

const wordsOf = (line: FileLine): string => line.heading?.title ?? visible(line.text.slice(listLineOf(line)?.textAt));
