// Each edit changes only the bytes that it means to, and making it twice is the same as making it once.
import { union } from '../base/data.ts';
import { UsageError } from '../base/errors.ts';
import { applySplices, detectLineEnding, insertion, type Splice } from '../base/text.ts';
import type { WrittenField } from './cards/body.ts';
import { type ReadCard, readCard } from './cards/card.ts';
import { statusIn } from './cards/fields.ts';
import { asNote, noteLines } from './cards/notes.ts';
import { dependsOnLine } from './cards/render-card.ts';
import { type FileLine, isBlank, isRule, sourceText } from './markdown/markdown.ts';
import { appendLines } from './markdown/write.ts';
import type { Card, CardStatus } from './plan.ts';
import { splitPlan } from './plan-parts.ts';
import { parsePlan } from './steps.ts';

export const PLAN_TITLE = '# Plan';

/** Writes the IDs that the cards' items lack. A card with no items gets its title as the first. */
export const openCard = (text: string, ...ids: string[]): string =>
  applySplices(
    text,
    ids.flatMap((id) => missingIds(text, id)),
  );

/** Quick to ask of every card. */
export const lacksIds = ({ items, text }: Card): boolean =>
  items.length === 0 || items.some(({ id }) => !text.includes(id));

function missingIds(text: string, id: string): Splice[] {
  const { card, body, lines } = readCardIn(text, id);
  if (body.items.length === 0) return atEnd(text, lines, ['', '**Do:**', `- [ ] [${id}.D1] ${card.title}`]);
  return body.items.flatMap(({ id: written, line, textAt }, index) => {
    const gap = /\s/.test(line.text.charAt(textAt - 1)) ? '' : ' ';
    return written ? [] : [insertion(line.start + textAt, `${gap}[${card.items[index]?.id}] `)];
  });
}

export function addCardNote(text: string, id: string, note: string): string {
  const { card, lines } = readCardIn(text, id);
  return card.notes.includes(asNote(note)) ? text : applySplices(text, atEnd(text, lines, noteLines(note)));
}

function atEnd(text: string, lines: FileLine[], added: string[]): Splice[] {
  const isFiller = (line: FileLine) => isBlank(line) || isRule(line) || line.literal?.missingEnd;
  const last = lines.findLast((line) => line.underline || !isFiller(line));
  return linesAfter(text, last, added);
}

/** Above the first card, after what is there. */
export function addContext(text: string, context: string): string {
  const ending = detectLineEnding(text);
  const lines = context.split('\n');
  if (text.includes(lines.join(ending))) return text;
  const first = splitPlan(text).parts.find(({ card }) => card)?.lines[0];
  if (!first) return appendLines(text, 'STEPS.md', PLAN_TITLE, lines);
  return applySplices(text, [insertion(first.start, [...lines, '', ''].join(ending))]);
}

/** Has a card wait for these too. */
export function addDependencies(text: string, id: string, needed: string[]): string {
  const now = parsePlan(text, 'STEPS.md').cards.find((card) => card.id === id)?.dependsOn ?? [];
  if (needed.every((each) => now.includes(each))) return text;
  const { body, lines } = readCardIn(text, id);
  const stated = dependsOnLine(union(now, needed));
  const [field, other] = body.fields.filter(({ name }) => name === 'depends');
  const [value, more] = field?.values ?? [];
  const isPlain = value?.line === field?.line && ['none', now.join(', ')].includes(value?.text ?? '');
  if (field && isPlain && !other && !more)
    return applySplices(text, [{ start: field.line.start, end: endOf(field.line), text: stated }]);
  return applySplices(text, belowHeading(text, lines, stated));
}

/**
 * Each of these cards waits for just those IDs. Only a list that holds nothing else is rewritten. One with the user's
 * words in it gets a second line, which can only add to it, so the caller must read the result.
 */
export function stateDependencies(text: string, wanted: Map<string, string[]>, known: string[]): string {
  const ids = new Set(known.map((id) => id.toLowerCase()));
  const isId = (word: string) => ids.has(word) || word.split('-').every((half) => ids.has(half));
  const isBareList = ({ line, text }: WrittenField['values'][number]) =>
    !line.heading &&
    line.text.trimEnd().endsWith(text) &&
    (text.toLowerCase().match(/[\p{L}\d](?:[-_.]?[\p{L}\d])*/gu) ?? []).every(
      (word) => isId(word) || LINKING.test(word),
    );

  const splices = [...wanted].flatMap(([id, needed]) => {
    const { body, lines } = readCardIn(text, id);
    const fields = body.fields.filter(({ name }) => name === 'depends');
    const [first, ...others] = fields.flatMap(({ values }) => values).filter(isBareList);
    if (!first) return belowHeading(text, lines, dependsOnLine(needed));
    const end = first.line.start + first.line.text.trimEnd().length;
    const list = { start: end - first.text.length, end, text: needed.join(', ') || 'none' };
    return [list, ...others.map(({ line }) => drop(text, line))];
  });
  return applySplices(text, splices);
}

const LINKING = /^(?:and|to|through|none)$/;

function belowHeading(text: string, [heading, below]: FileLine[], line: string): Splice[] {
  return linesAfter(text, below?.underline ? below : heading, [line, ...(!below || isBlank(below) ? [] : [''])]);
}

/** Each card takes the place of the one with its ID, or goes to the end. */
export function putCards(text: string, cards: Pick<Card, 'id' | 'text'>[]): string {
  return cards.reduce((plan, { id, text: written }) => {
    const { parts } = splitPlan(plan);
    const old = parts.find(({ card }) => card?.id.toLowerCase() === id.toLowerCase());
    const lines = atLevel(written, (old ?? parts.at(-1))?.card?.level ?? 2);
    if (!old) return appendLines(plan, 'STEPS.md', PLAN_TITLE, lines);
    const start = old.lines[0]?.start ?? 0;
    const end = start + sourceText(plan, old.lines).length;
    return applySplices(plan, [{ start, end, text: lines.join(detectLineEnding(plan)) }]);
  }, text);
}

/** Below a card with fewer hashes, a heading would be a section of it. */
function atLevel(card: string, level: number): string[] {
  const [heading = '', ...body] = card.split(/\r\n?|\n/);
  return [heading.replace(/^#+/, (own) => '#'.repeat(Math.min(level, own.length))), ...body];
}

export const tickCard = (text: string, id: string): string => setCardStatus(text, id, 'done');

/** Boxes say `done` and `open` where they can, and a Status line says the rest. */
export function setCardStatus(text: string, id: string, status: CardStatus): string {
  const read = readCardIn(text, id);
  const boxes = read.body.items.flatMap(({ line, box }) => (box ? [{ ...box, start: line.start + box.at }] : []));
  const flips = boxes
    .filter(({ ticked }) => status === (ticked ? 'open' : 'done'))
    .map(({ start, mark, ticked }) => ({ start, end: start + mark.length, text: ticked ? ' ' : 'x' }));
  const needsLine = status !== 'open' && (status !== 'done' || boxes.length === 0);
  const [heading, below] = read.lines;
  const isNew = needsLine && read.statuses.length === 0;
  const added = isNew ? linesAfter(text, below?.underline ? below : heading, [`**Status:** ${status}`]) : [];
  const restated = read.statuses.flatMap((field) =>
    needsLine || !isBare(field) ? restate(field, status) : drop(text, field.line),
  );
  return applySplices(text, [...flips, ...added, ...restated]);
}

export function readCardIn(text: string, id: string): ReadCard {
  const part = splitPlan(text).parts.find(({ card }) => card?.id === id && !card.isPlaceholder);
  if (!part?.card) throw new UsageError(`There is no card ${id} in STEPS.md. "pitwall status" lists the cards.`);
  return readCard(text, part.card, part.lines, () => {});
}

/** One line that says nothing but the status. With a remark, it holds the user's words and stays. */
function isBare({ line, values: [value] }: WrittenField): boolean {
  const rest = value?.text.replace(statusIn(value.text)?.word ?? '', '') ?? '';
  return value?.line === line && !line.heading && !line.text.includes('<!--') && !/[\p{L}\d]/u.test(rest);
}

function restate({ values: [value] }: WrittenField, status: CardStatus): Splice[] {
  const stated = value && statusIn(value.text);
  if (!stated || stated.meaning === status) return [];
  const start = value.line.start + value.line.text.replace(/\s/g, ' ').indexOf(stated.word);
  return [{ start, end: start + stated.word.length, text: status }];
}

/** The line goes with the break before it, as it came, so that a file keeps its way of ending. */
function drop(text: string, line: FileLine): Splice {
  return { start: line.start - (text.startsWith('\r\n', line.start - 2) ? 2 : 1), end: endOf(line), text: '' };
}

function linesAfter(text: string, line: FileLine | undefined, added: string[]): Splice[] {
  return line ? [insertion(endOf(line), ['', ...added].join(detectLineEnding(text)))] : [];
}

const endOf = (line: FileLine): number => line.start + line.text.length;
