// Each edit changes only the bytes that it means to, and making it twice is the same as making it once.
import { UsageError } from '../base/errors.ts';
import { applySplices, insertion, lineEndingOf, type Splice } from '../base/splice.ts';
import { type ReadCard, readCard } from './card.ts';
import type { WrittenField } from './card-body.ts';
import { statusIn } from './card-fields.ts';
import { isBlank, isRule, type Line, readLines } from './markdown.ts';
import { outline } from './outline.ts';
import type { CardStatus } from './plan.ts';

/** Writes the IDs that the card's items lack. A card with no items gets its title as the first. */
export function openCard(text: string, id: string): string {
  const { card, body, lines } = findCard(text, id);
  if (body.items.length === 0) {
    const last = lines.findLast(
      (line) => line.underline || !(isBlank(line) || isRule(line) || line.literal?.missingEnd),
    );
    return applySplices(text, linesAfter(text, last, ['', '**Do:**', `- [ ] [${id}.D1] ${card.title}`]));
  }
  const splices = body.items.flatMap(({ id: written, line, textAt }, index) => {
    const gap = /\s/.test(line.text.charAt(textAt - 1)) ? '' : ' ';
    return written ? [] : [insertion(line.start + textAt, `${gap}[${card.items[index]?.id}] `)];
  });
  return applySplices(text, splices);
}

export const tickCard = (text: string, id: string): string => setCardStatus(text, id, 'done');

/** Boxes say `done` and `open` where they can, and a Status line says the rest. */
export function setCardStatus(text: string, id: string, status: CardStatus): string {
  const read = findCard(text, id);
  const boxes = read.body.items.flatMap(({ line, box }) => (box ? [{ ...box, start: line.start + box.at }] : []));
  const toFlip =
    status === 'done' || status === 'open' ? boxes.filter(({ ticked }) => ticked !== (status === 'done')) : [];
  const flips = toFlip.map(({ start, mark, ticked }) => ({
    start,
    end: start + mark.length,
    text: ticked ? ' ' : 'x',
  }));
  const needsLine = status !== 'open' && (status !== 'done' || boxes.length === 0);
  const [heading, below] = read.lines;
  const isNew = needsLine && read.statuses.length === 0;
  const added = isNew ? linesAfter(text, below?.underline ? below : heading, [`**Status:** ${status}`]) : [];
  const restated = read.statuses.flatMap((field) =>
    needsLine || !isBare(field) ? restate(field, status) : drop(text, field.line),
  );
  return applySplices(text, [...flips, ...added, ...restated]);
}

function findCard(text: string, id: string): ReadCard {
  const part = outline(readLines(text, 'STEPS.md')).find(({ card }) => card?.id === id && !card.isPlaceholder);
  if (!part?.card) throw new UsageError(`There is no card ${id} in STEPS.md. "pitwall status" lists the cards.`);
  return readCard(text, part.card, part.lines, () => {});
}

/** One line that says nothing but the status. With a remark, it holds the Human's words and stays. */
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
const drop = (text: string, line: Line): Splice[] => [
  { start: line.start - (text.startsWith('\r\n', line.start - 2) ? 2 : 1), end: endOf(line), text: '' },
];

function linesAfter(text: string, line: Line | undefined, added: string[]): Splice[] {
  return line ? [insertion(endOf(line), ['', ...added].join(lineEndingOf(text)))] : [];
}

const endOf = (line: Line): number => line.start + line.text.length;
