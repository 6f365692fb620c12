import { FileError } from '../base/errors.ts';
import { oneLine } from '../base/text.ts';
import type { ReadCard } from './cards/card.ts';
import { looksLikeId } from './cards/heading.ts';
import { saysNone } from './markdown/label.ts';
import type { Card } from './plan.ts';
import type { Warn } from './plan-warnings.ts';

type LinkedCard = Omit<Card, 'unread'>;

// Ranges make the count grow with the square of the plan.
const MAX_DEPENDENCIES = 1_000_000;

const WORD_OR_RANGE = /\.{2,3}|[–—…]| - |[\p{L}\d](?:[-_.]?[\p{L}\d])*/gu;
const RANGE = /^(?:\.{2,3}|[–—…]| - |to|through)$/;

/** The cards with their `dependsOn`. A cycle is refused. */
export function linkCards(read: ReadCard[], file: string, warn: Warn): LinkedCard[] {
  const ids = read.map(({ card }) => card.id);
  const places = new Map(ids.map((id, place) => [id.toLowerCase(), place]));
  let total = 0;
  const cards = read.map(({ card, body }, place) => {
    const values = body.fields.flatMap((field) => (field.name === 'depends' ? field.values : []));
    const named = new Set<string>();
    for (const { line, text } of values.filter(({ text }) => !saysNone(text))) {
      const { ranges, unknown } = rangesIn(text, places);
      for (const [from, to] of ranges) {
        total += Math.abs(to - from) + 1;
        if (total > MAX_DEPENDENCIES) {
          const cause = `A plan may have ${MAX_DEPENDENCIES} dependencies. Name the last card of a range, not all of it.`;
          throw new FileError({ file, line: line.number, cause });
        }
        for (const id of ids.slice(Math.min(from, to), Math.max(from, to) + 1)) named.add(id);
      }
      const lost = unknown.length > 0 ? unknown.join(', ') : ranges.length === 0 && text;
      if (lost)
        warn(
          line,
          `"${oneLine(lost, 60)}" is no card in this plan, so ${card.id} does not wait for it. Name a card, or write "none".`,
        );
    }
    // Where nothing could be read, waiting for the card before is the careful guess.
    const isStated = named.size > 0 || values.some(({ text }) => saysNone(text));
    return { ...card, dependsOn: isStated ? [...named] : ids.slice(Math.max(0, place - 1), place) };
  });
  const circle = cycleIn(new Map(cards.map((card) => [card.id, card])));
  if (circle) throw cycleError(circle, read, file);
  return cards;
}

/** Each card that the text names, as a range of places in the plan. */
function rangesIn(text: string, places: Map<string, number>) {
  const ranges: [number, number][] = [];
  const unknown: string[] = [];
  let previous: 'card' | 'dash' | 'other' = 'other';
  for (const word of wordsOf(text.replace(/\]\([^()]*\)/g, ']'), places)) {
    const place = places.get(word.toLowerCase());
    const last = ranges.at(-1);
    if (place === undefined) {
      if (looksLikeId(word)) unknown.push(word);
      previous = previous === 'card' && RANGE.test(word) ? 'dash' : 'other';
      continue;
    }
    if (previous === 'dash' && last) last[1] = place;
    else ranges.push([place, place]);
    previous = 'card';
  }
  return { ranges, unknown };
}

/** An ID may hold hyphens, so "S1-S3" is a range only if it is no card and both of its halves are. */
function wordsOf(text: string, places: Map<string, number>): string[] {
  const isCard = (word: string) => places.has(word.toLowerCase());
  return (text.match(WORD_OR_RANGE) ?? []).flatMap((word) => {
    if (isCard(word) || word.length > 200) return word;
    const halves = [...word.matchAll(/-/g)].map(({ index }) => [word.slice(0, index), word.slice(index + 1)]);
    const [from, to] = halves.find((pair) => pair.every(isCard)) ?? [];
    return from && to ? [from, '–', to] : word;
  });
}

function cycleIn(cards: Map<string, LinkedCard>): string[] | undefined {
  const seen = new Map<LinkedCard, 'on the way' | 'clear'>();
  for (const first of cards.values()) {
    // A plan can be one chain of 10,000 cards, which is too deep for recursion.
    const way = seen.has(first) ? [] : [{ card: first, next: 0 }];
    for (let step = way.at(-1); step; step = way.at(-1)) {
      seen.set(step.card, 'on the way');
      const card = cards.get(step.card.dependsOn[step.next++] ?? '');
      if (!card) {
        seen.set(step.card, 'clear');
        way.pop();
      } else if (!seen.has(card)) way.push({ card, next: 0 });
      else if (seen.get(card) === 'on the way') {
        return way.slice(way.findIndex((each) => each.card === card)).map((each) => each.card.id);
      }
    }
  }
  return undefined;
}

function cycleError(ids: string[], read: ReadCard[], file: string): FileError {
  const members = new Set(ids);
  const fields = read
    .filter(({ card }) => members.has(card.id))
    .map(({ body }) => body.fields.find(({ name }) => name === 'depends'));
  const shown = [...(ids.length > 8 ? [...ids.slice(0, 4), '…', ...ids.slice(-3)] : ids), ids[0]].join(' → ');
  const hint = fields.includes(undefined) ? ' A card with no "Depends on" waits for the card before it.' : '';
  const cause = `These cards wait for each other: ${shown}. Remove one dependency.${hint}`;
  return new FileError({ file, line: fields.find(Boolean)?.line.number ?? 1, cause });
}
