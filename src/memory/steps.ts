import { FileError, type Problem } from '../base/errors.ts';
import { type ReadCard, readCard } from './cards/card.ts';
import { linkCards } from './dependencies.ts';
import { type Line, textOf } from './markdown/markdown.ts';
import type { Card, Plan } from './plan.ts';
import { MAX_REUSES, splitPlan } from './plan-parts.ts';
import { looksLikeCard, type Warn, warnOfHiddenText, warnOutsideCards } from './plan-warnings.ts';

interface Warning {
  problem: Problem;
  holds?: string;
}

interface Reading {
  read: ReadCard;
  warnings: Warning[];
}

// The plan is read far more often than it changes, and a change is mostly to one card.
let latest: { text: string; file: string; plan: Plan; readings: Map<number, Reading>; reuses: number } | undefined;

/** Plans that were read from like text share their parts, so callers must not change one. */
export function parsePlan(text: string, file: string): Plan {
  if (latest?.text === text && latest.file === file) return latest.plan;
  const earlier = latest?.file === file && latest.reuses < MAX_REUSES ? latest : undefined;
  latest = { text, file, ...readPlan(text, file, earlier?.readings), reuses: earlier ? earlier.reuses + 1 : 0 };
  return latest.plan;
}

function readPlan(text: string, file: string, earlier = new Map<number, Reading>()) {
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
      warnOutsideCards({ card, lines: part }, { isContext, above }, warn);
      warnOfHiddenText(part, warn, above);
      continue;
    }
    above = card.id;
    const line = part[0]?.number ?? 1;
    let reading = earlier.get(line);
    if (reading?.read.card.text !== textOf(text, part)) {
      const own: Warning[] = [];
      reading = { read: readCard(text, card, part, warnInto(own, file)), warnings: own };
      warnOfHiddenText(part, warnInto(own, file), card.id);
    }
    readings.set(line, reading);
    for (const warning of reading.warnings) warnings.push(warning);
  }

  const read = [...readings.values()].map((reading) => reading.read);
  refuseBadIds(read, file);
  const cards = linkCards(read, file, warn).map((card): Card => ({ ...card, unread: [] }));
  warnings.sort((a, b) => a.problem.line - b.problem.line);
  const byId = new Map(cards.map((card) => [card.id.toLowerCase(), card]));
  for (const { problem, holds } of warnings) if (holds) byId.get(holds.toLowerCase())?.unread.push(problem);
  const context = contextOf(lines.slice(0, cards[0] ? cards[0].line - 1 : undefined));
  return { readings, plan: { context, cards, warnings: warnings.map(({ problem }) => problem) } };
}

const warnInto =
  (warnings: Warning[], file: string): Warn =>
  (line, cause, holds) =>
    void warnings.push({ problem: { file, line: line.number, cause }, holds });

/** Comments are for the Human, and would cost every worker tokens. */
function contextOf(lines: Line[]): string {
  const shown = lines.filter(({ literal }) => literal?.kind !== 'comment');
  return shown
    .map(({ text }) => text)
    .join('\n')
    .trim();
}

export function refuseConflict(lines: Line[], file: string): void {
  const line = lines.find(({ text, literal }) => !literal && text.startsWith('<<<<<<< '))?.number;
  if (line) throw new FileError({ file, line, cause: 'A merge conflict starts here. Resolve it.' });
}

/** IDs name refs and files, which on some systems know no case. */
function refuseBadIds(read: ReadCard[], file: string): void {
  const lines = new Map<string, number>();
  const claim = ({ id, line }: { id: string; line: number }) => {
    const first = lines.get(id.toLowerCase());
    if (first)
      throw new FileError({ file, line, cause: `${id} is already used on line ${first}. Give each its own ID.` });
    lines.set(id.toLowerCase(), line);
  };
  for (const { card } of read) {
    claim(card);
    for (const item of card.items) {
      if (/\.M\d+$/i.test(item.id)) {
        const cause = `IDs such as ${item.id} are kept for the items that Main adds. Use D, O or J, or leave the ID out.`;
        throw new FileError({ file, line: item.line, cause });
      }
      claim(item);
    }
  }
}
