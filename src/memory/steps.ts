import { union } from '../base/data.ts';
import { FileError, type Problem } from '../base/errors.ts';
import { oneLine } from '../base/text.ts';
import { type ReadCard, readCard } from './cards/card.ts';
import { looksLikeId } from './cards/fields.ts';
import { type FileLine, saysNone, sourceText } from './markdown/markdown.ts';
import type { Card, Plan } from './plan.ts';
import { MAX_REUSES, splitPlan } from './plan-parts.ts';
import { looksLikeCard, type Warn, warnOfFencedCards, warnOfHiddenText, warnOutsideCards } from './plan-warnings.ts';

interface Warning {
  problem: Problem;
  holds?: string;
}

interface Reading {
  read: ReadCard;
  warnings: Warning[];
}

/** What holds between the cards that were `read`. */
interface Links {
  read: ReadCard[];
  dependsOn: string[][];
  warnings: Warning[];
}

interface Parsed {
  plan: Plan;
  readings: Map<number, Reading>;
  links: Links;
}

// The plan is read far more often than it changes, and a change is mostly to one card.
let latest: (Parsed & { text: string; file: string; reuses: number }) | undefined;

/** Plans that were read from like text share their parts, so callers must not change one. */
export function parsePlan(text: string, file: string): Plan {
  if (latest?.text === text && latest.file === file) return latest.plan;
  const earlier = latest?.file === file && latest.reuses < MAX_REUSES ? latest : undefined;
  latest = { text, file, ...readPlan(text, file, earlier), reuses: earlier ? earlier.reuses + 1 : 0 };
  return latest.plan;
}

function readPlan(text: string, file: string, earlier: Parsed | undefined): Parsed {
  const warnings: Warning[] = [];
  const warn = warnInto(warnings, file);
  const { lines, parts } = splitPlan(text, file);
  const readings = new Map<number, Reading>();
  refuseConflict(lines, file);
  const firstCard = parts.findIndex(({ card }) => card && !card.isPlaceholder);
  // The card that gates in no card have most likely fallen out of.
  let above: string | undefined;
  for (const [index, { card, lines: part }] of parts.entries()) {
    const isContext = index < firstCard;
    if (!card || card.isPlaceholder) {
      if (card || looksLikeCard(part, isContext)) above = undefined;
      warnOutsideCards({ card, lines: part }, warn, isContext, above);
      warnOfHiddenText(part, warn, above);
      continue;
    }
    above = card.id;
    const line = part[0]?.number ?? 1;
    let reading = earlier?.readings.get(line);
    if (reading?.read.card.text !== sourceText(text, part)) {
      const own: Warning[] = [];
      reading = { read: readCard(text, card, part, warnInto(own, file)), warnings: own };
      warnOfHiddenText(part, warnInto(own, file), card.id);
    }
    readings.set(line, reading);
    for (const warning of reading.warnings) warnings.push(warning);
  }

  if (firstCard === -1) warnOfFencedCards(lines, warn);

  const read = [...readings.values()].map((reading) => reading.read);
  const links = earlier && linkAlike(read, earlier.links.read) ? { ...earlier.links, read } : linksOf(read, file);
  const cards = read.map(({ card }, at): Card => ({ ...card, dependsOn: links.dependsOn[at] ?? [], unread: [] }));
  for (const warning of links.warnings) warnings.push(warning);
  warnings.sort((a, b) => a.problem.line - b.problem.line);
  const byId = new Map(cards.map((card) => [card.id.toLowerCase(), card]));
  for (const { problem, holds } of warnings) if (holds) byId.get(holds.toLowerCase())?.unread.push(problem);
  const context = contextOf(lines.slice(0, cards[0] ? cards[0].line - 1 : undefined));
  return { readings, links, plan: { context, cards, warnings: warnings.map(({ problem }) => problem) } };
}

function linksOf(read: ReadCard[], file: string): Links {
  const warnings: Warning[] = [];
  refuseBadIds(read, file);
  const cards = linkCards(read, file, warnInto(warnings, file));
  const circle = cycleIn(new Map(cards.map((card) => [card.id, card])));
  if (circle) throw cycleError(circle, read, file);
  return { read, dependsOn: cards.map(({ dependsOn }) => dependsOn), warnings };
}

/** Whether they have the same IDs and name the same dependencies, as they do after a tick. */
function linkAlike(these: ReadCard[], those: ReadCard[]): boolean {
  const linking = (read?: ReadCard) =>
    read &&
    JSON.stringify([
      [read.card, ...read.card.items].map(({ id }) => id),
      dependenciesIn(read).map(({ line, text }) => [line.number, text]),
    ]);
  const isAlike = (read: ReadCard, at: number) => read === those[at] || linking(read) === linking(those[at]);
  return these.length === those.length && these.every(isAlike);
}

const dependenciesIn = ({ body }: ReadCard) =>
  body.fields.flatMap((field) => (field.name === 'depends' ? field.values : []));

const warnInto =
  (warnings: Warning[], file: string): Warn =>
  (line, cause, holds) =>
    void warnings.push({ problem: { file, line: line.number, cause }, holds });

/** Comments are for the user, and would cost every worker tokens. */
function contextOf(lines: FileLine[]): string {
  const shown = lines.flatMap(({ text, literal }) => (literal?.kind === 'comment' ? [] : text));
  return shown.join('\n').trim();
}

export const RENUMBER =
  '`pitwall check --renumber` keeps what both branches added, and gives new IDs to what collides.';

export function refuseConflict(lines: FileLine[], file: string, offer = RENUMBER): void {
  const line = lines.find(({ text, literal }) => !literal && text.startsWith('<<<<<<< '))?.number;
  if (line) throw new FileError({ file, line, cause: `A merge conflict starts here. Resolve it. ${offer}`.trim() });
}

/** IDs name refs and files, which on some systems know no case. */
function refuseBadIds(read: ReadCard[], file: string): void {
  const lines = new Map<string, number>();
  const claim = ({ id, line }: { id: string; line: number }, offer = '') => {
    const first = lines.get(id.toLowerCase());
    if (first)
      throw new FileError({
        file,
        line,
        cause: `${id} is already used on line ${first}. Give each its own ID.${offer}`,
      });
    lines.set(id.toLowerCase(), line);
  };
  for (const { card } of read) {
    claim(card, ` ${RENUMBER}`);
    for (const item of card.items) {
      if (/\.M\d+$/i.test(item.id)) {
        const cause = `IDs such as ${item.id} are kept for the items that Pitwall adds. Use D, O or J, or leave the ID out.`;
        throw new FileError({ file, line: item.line, cause });
      }
      claim(item);
    }
  }
}

type LinkedCard = Omit<Card, 'unread'>;

// Ranges make the count grow with the square of the plan.
const MAX_DEPENDENCIES = 1_000_000;

const WORD_OR_RANGE = /\.{2,3}|[–—…]| - |[\p{L}\d](?:[-_.]?[\p{L}\d])*/gu;
const RANGE = /^(?:\.{2,3}|[–—…]| - |to|through)$/;

/** What each card of a text would wait for, even in a circle. It may name `others`, which are not in the text. */
export function linksIn(text: string, others: string[]): LinkedCard[] {
  const silent = () => {};
  const read = splitPlan(text).parts.flatMap(({ card, lines }) =>
    card && !card.isPlaceholder ? readCard(text, card, lines, silent) : [],
  );
  return linkCards(read, 'STEPS.md', silent, others);
}

/** The cards with their `dependsOn`. */
function linkCards(read: ReadCard[], file: string, warn: Warn, others: string[] = []): LinkedCard[] {
  const ids = union(
    read.map(({ card }) => card.id),
    others,
  );
  const places = new Map(ids.map((id, place) => [id.toLowerCase(), place]));
  let total = 0;
  return read.map((each, place) => {
    const [{ card }, values] = [each, dependenciesIn(each)];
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
      const outcome = `so ${card.id} does not wait for it. Name a card, or write "none".`;
      if (lost) warn(line, `"${oneLine(lost, 60)}" is no card in this plan, ${outcome}`);
    }
    // Where nothing could be read, waiting for the card before is the careful guess.
    const isStated = named.size > 0 || values.some(({ text }) => saysNone(text));
    return { ...card, dependsOn: isStated ? [...named] : ids.slice(Math.max(0, place - 1), place) };
  });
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
