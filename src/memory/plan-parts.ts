import { isItemOf } from './cards/body.ts';
import { type CardHeading, cardHeadingOf, fieldOf, sameSeries } from './cards/fields.ts';
import { type FileLine, labelOf, readLines } from './markdown/markdown.ts';

interface Split {
  lines: FileLine[];
  parts: PlanPart[];
}

/** What is kept from an earlier text keeps that whole text in memory, so now and then all is dropped. */
export const MAX_REUSES = 20;

// A long plan takes a while to split. A step reads one text of it several times, and the next text differs by a tick.
let latest: (Split & { text: string; reuses: number }) | undefined;

/** Callers must not change what this gives. */
export function splitPlan(text: string, file = 'STEPS.md'): Split {
  if (latest?.text === text) return latest;
  const ticked = latest && latest.reuses < MAX_REUSES && withNewTicks(latest, text);
  if (latest && ticked) latest = { text, ...ticked, reuses: latest.reuses + 1 };
  else {
    const lines = readLines(text, file);
    latest = { text, lines, parts: outline(lines), reuses: 0 };
  }
  return latest;
}

/** Nothing unless the two texts differ only in plain boxes, whose marks have no say in where a part begins. */
function withNewTicks(old: Split & { text: string }, text: string): Split | undefined {
  if (old.text.length !== text.length || unticked(old.text) !== unticked(text)) return undefined;
  const lines = [...old.lines];
  const parts = old.parts.map((part) => {
    const [from, to] = [part.lines[0]?.start, part.lines.at(-1)?.next];
    if (old.text.slice(from, to) === text.slice(from, to)) return part;
    const own = part.lines.map((line) => ({ ...line, text: text.slice(line.start, line.start + line.text.length) }));
    for (const line of own) lines[line.number - 1] = line;
    return { ...part, lines: own };
  });
  // A fence or a comment refers back to its lines.
  const cutsLiteral = parts.some((part, at) => part !== old.parts[at] && part.lines.some(({ literal }) => literal));
  return cutsLiteral ? undefined : { lines, parts };
}

const unticked = (text: string): string => text.replace(/(\n *[-*+] \[)x\]/g, '$1 ]');

/** A stretch of the plan: a card, or text that is in no card. */
export interface PlanPart {
  card?: CardHeading;
  lines: FileLine[];
}

/** Names of fields that, at the level of the cards, are more likely to be about the whole plan. */
const PLAN_SECTIONS = ['status', 'todo', 'to do', 'dependencies'];

export function outline(lines: FileLine[]): PlanPart[] {
  const title = titleOf(lines);
  const parts: PlanPart[] = [];
  let part: PlanPart | undefined;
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
function continues(open: CardHeading | undefined, next: CardHeading | undefined, lines: FileLine[], index: number) {
  const line = lines[index];
  if (!open || !line?.heading) return false;
  if (line.heading.level > open.level) return !next || !sameSeries(open.id, next.id);
  const label = labelOf(line);
  const isField = label && fieldOf(label) && !PLAN_SECTIONS.includes(label.name);
  return !next && (isField || holdsItemOf(open, lines, index + 1));
}

/** A section under any name, in any language, belongs to the card whose items it lists. */
function holdsItemOf(card: CardHeading, lines: FileLine[], from: number): boolean {
  for (let index = from; ; index++) {
    const line = lines[index];
    if (!line || (line.heading && (line.heading.level <= card.level || cardHeadingOf(line)))) return false;
    if (!line.literal && isItemOf(card.id, line)) return true;
  }
}

/** "# V2 — The shop" over cards of another series names the plan. */
function titleOf(lines: FileLine[]): FileLine | undefined {
  const [first, ...others] = lines.filter(({ heading }) => heading);
  const id = first?.heading?.level === 1 && cardHeadingOf(first)?.id;
  if (!id) return undefined;
  const next = others.map(cardHeadingOf).find(Boolean);
  return next && next.level > 1 && !sameSeries(id, next.id) ? first : undefined;
}
