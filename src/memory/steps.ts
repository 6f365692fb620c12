import { FileError, type Problem } from '../base/errors.ts';
import { type ReadCard, readCard } from './card.ts';
import { linkCards } from './dependencies.ts';
import { type Line, readLines } from './markdown.ts';
import { type Warn, warnOutsideCards } from './near-misses.ts';
import { outline } from './outline.ts';
import type { Card, Plan } from './plan.ts';

// The plan is read far more often than it changes.
let latest: { text: string; file: string; plan: Plan } | undefined;

/** The same text gives the same object again, so callers must not change it. */
export function parsePlan(text: string, file: string): Plan {
  if (latest?.text !== text || latest.file !== file) latest = { text, file, plan: readPlan(text, file) };
  return latest.plan;
}

function readPlan(text: string, file: string): Plan {
  const warnings: Problem[] = [];
  const warn: Warn = (line, cause) => void warnings.push({ file, line: line.number, cause });
  const lines = readLines(text, file);
  const read: ReadCard[] = [];
  for (const part of outline(lines)) {
    if (part.card && !part.card.isPlaceholder) read.push(readCard(text, part.card, part.lines, warn));
    else warnOutsideCards(part, read.length === 0, warn);
  }
  const { missingEnd, lines: [opener] = [] } = lines.at(-1)?.literal ?? {};
  if (opener && missingEnd)
    warn(opener, `This is never closed, so nothing below it is read. End it with ${missingEnd}.`);

  const cards = read.map(({ card }) => card);
  refuseBadIds(cards, file);
  linkCards(read, file, warn);
  const context = contextOf(lines.slice(0, cards[0] ? cards[0].line - 1 : undefined));
  return { context, cards, warnings: warnings.sort((a, b) => a.line - b.line) };
}

/** Comments are for the Human, and would cost every worker tokens. */
function contextOf(lines: Line[]): string {
  const shown = lines.filter(({ literal }) => literal?.kind !== 'comment');
  return shown
    .map(({ text }) => text)
    .join('\n')
    .trim();
}

/** IDs name refs and files, which on some systems know no case. */
function refuseBadIds(cards: Card[], file: string): void {
  const lines = new Map<string, number>();
  const claim = ({ id, line }: { id: string; line: number }) => {
    const first = lines.get(id.toLowerCase());
    if (first)
      throw new FileError({ file, line, cause: `${id} is already used on line ${first}. Give each its own ID.` });
    lines.set(id.toLowerCase(), line);
  };
  for (const card of cards) {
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
