import { fieldOf } from '../cards/fields.ts';
import { type CardHeading, cardHeadingOf, sameSeries } from '../cards/heading.ts';
import { isItemOf } from '../cards/item-line.ts';
import { labelOf } from './label.ts';
import type { Line } from './markdown.ts';

/** A stretch of the plan: a card, or text that is in no card. */
export interface Part {
  card?: CardHeading;
  lines: Line[];
}

/** Names of fields that, at the level of the cards, are more likely to be about the whole plan. */
const PLAN_SECTIONS = ['status', 'todo', 'to do', 'dependencies'];

export function outline(lines: Line[]): Part[] {
  const title = titleOf(lines);
  const parts: Part[] = [];
  let part: Part | undefined;
  for (const [index, line] of lines.entries()) {
    const card = line.heading && line !== title ? cardHeadingOf(line) : undefined;
    if (!part || (line.heading && !continues(part.card, card, lines, index))) {
      part = { card, lines: [] };
      parts.push(part);
    }
    part.lines.push(line);
  }
  return parts;
}

/** Whether the heading at `index` is a section of the open card. */
function continues(open: CardHeading | undefined, next: CardHeading | undefined, lines: Line[], index: number) {
  const line = lines[index];
  if (!open || !line?.heading) return false;
  if (line.heading.level > open.level) return !next || !sameSeries(open.id, next.id);
  const label = labelOf(line);
  const isField = label && fieldOf(label) && !PLAN_SECTIONS.includes(label.name);
  return !next && (isField || holdsItemOf(open, lines, index + 1));
}

/** A section under any name, in any language, belongs to the card whose items it lists. */
function holdsItemOf(card: CardHeading, lines: Line[], from: number): boolean {
  for (let index = from; ; index++) {
    const line = lines[index];
    if (!line || (line.heading && (line.heading.level <= card.level || cardHeadingOf(line)))) return false;
    if (!line.literal && isItemOf(card.id, line)) return true;
  }
}

/** "# V2 — The shop" over cards of another series names the plan. */
function titleOf(lines: Line[]): Line | undefined {
  const [first, ...others] = lines.filter(({ heading }) => heading);
  const id = first?.heading?.level === 1 && cardHeadingOf(first)?.id;
  if (!id) return undefined;
  const next = others.map(cardHeadingOf).find(Boolean);
  return next && next.level > 1 && !sameSeries(id, next.id) ? first : undefined;
}
