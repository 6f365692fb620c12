import { FileError, type Problem, UsageError } from '../base/errors.ts';
import { listOf, oneLine } from '../base/text.ts';
import { readCard } from '../memory/cards/card.ts';
import { type CardDraft, dependsOnLine, draftItems, renderCard } from '../memory/cards/render-card.ts';
import { type FileLine, readLines, saysNone } from '../memory/markdown/markdown.ts';
import { appendLines, joinParagraphs } from '../memory/markdown/write.ts';
import type { Card } from '../memory/plan.ts';
import { outline } from '../memory/plan-parts.ts';
import { parsePlan } from '../memory/steps.ts';
import { PLAN_TITLE, setCardStatus } from '../memory/steps-edit.ts';
import type { ImportedTask } from './format.ts';
import { asOneSeries, freeIds } from './ids.ts';
import { earlierImports, fingerprint, type ImportOrigin, originComment, originIn } from './origin.ts';

interface PlacedTask extends ImportedTask {
  dependsOn: string[];
  origin: ImportOrigin;
  /** The ID that it would have liked. */
  wanted: string;
  /** The card that an earlier import made of it. */
  earlier?: Card;
}

/**
 * Gives each task the ID of its card, new or not, and the IDs of those that it waits for.
 * `retired` are IDs that the other memory files name, whose records a new card must not inherit.
 */
export function placeTasks(
  text: string,
  file: string,
  tasks: ImportedTask[],
  source: ImportOrigin,
  projectDir: string,
  retired: string[],
): PlacedTask[] {
  const incoming = tasks.map((task) => ({ ...task, origin: taskOrigin(task, source) }));
  const earlier = earlierImports(incoming, parsePlan(text, file).cards, projectDir);
  // A placeholder's ID is spoken for too.
  const used = outline(readLines(text, file)).flatMap(({ card }) => card?.id ?? []);
  const wanted = tasks.filter((_, place) => !earlier[place]).map(({ id }) => id);
  // Copied cards speak of each other by their IDs, so those change only where they must.
  const isCopy = Boolean(tasks[0]?.card);
  const taken = isCopy ? used : [...used, ...retired];
  const isSeries = wanted.length === tasks.length && !isCopy;
  const free = freeIds(isSeries ? asOneSeries(wanted, taken) : wanted, taken, retired).values();
  const ids = earlier.map((card) => card?.id ?? free.next().value ?? '');
  let lastUnfinished: number[] = [];
  return incoming.map((task, place) => {
    // A finished card holds nothing back, so the order must also reach past it.
    const after = new Set(task.after ?? [...lastUnfinished, place - 1]);
    if (!['done', 'skipped'].includes((earlier[place] ?? task).status)) lastUnfinished = [place];
    const dependsOn = [...after].flatMap((each) => ids[each] ?? []);
    return { ...task, id: ids[place] ?? '', wanted: task.id, dependsOn, earlier: earlier[place] };
  });
}

export function addCards(text: string, file: string, tasks: PlacedTask[], renumber: (text: string) => string): string {
  if (tasks.length === 0) return text;
  // Below a card with one hash, a heading with two would be a section of it.
  const isTopLevel = outline(readLines(text, file)).at(-1)?.card?.level === 1;
  const blocks = tasks.map((task) => {
    const notes = joinParagraphs([task.notes, task.otherFields?.trim()]);
    const [heading = '', ...body] = task.card ? copyCard(task.card, task) : renderCard({ ...task, notes });
    return [isTopLevel ? heading.slice(1) : heading, originComment(task.origin), ...body.map(renumber)];
  });
  return appendLines(text, file, PLAN_TITLE, blocks.flatMap((block) => ['', ...block]).slice(1));
}

/** A card is the user's once it is imported, so what has changed in the source is only told. */
export function describeDrift({ id, title, status, items, origin, earlier }: PlacedTask): string[] {
  const then = earlier && originIn(earlier.text);
  if (!earlier || !then) return [];
  const known = new Set(earlier.items.flatMap(({ text }) => [text, text.replace(/^Confirm: /, '')]).map(fingerprint));
  const gained = items.filter(
    ({ text, details = [] }) => text && !known.has(fingerprint([text, ...details].join(' '))),
  );
  const quotes = gained.map(({ text }) => `"${oneLine(text, 60)}"`);
  const changes = [
    then.title !== origin.title && `is now called "${oneLine(title, 60)}"`,
    then.body !== origin.body && (gained.length > 0 ? `now has ${listOf(quotes, 3)}` : 'has changed'),
    status === 'done' && earlier.status === 'open' && 'is done',
  ].filter(Boolean);
  return changes.length > 0 ? [`In the source, ${id} ${changes.join(' and ')}. Its card was left as it is.`] : [];
}

const taskOrigin = ({ key, section, title, goal, notes, items }: ImportedTask, source: ImportOrigin): ImportOrigin => ({
  ...source,
  key,
  section: section && fingerprint(section),
  title: fingerprint(title),
  body: fingerprint([goal, notes, ...items.flatMap(({ text, details = [] }) => [text, ...details])].join(' ')),
});

/** The lines of a card from another plan as they were written, but for the ID, status and dependencies it has here. */
function copyCard(card: Card, { id, status, dependsOn }: CardDraft): string[] {
  const text = status === card.status ? card.text : setCardStatus(card.text, card.id, status);
  const lines = readLines(text, 'STEPS.md');
  const { body } = readCard(text, { ...card, level: 2, isPlaceholder: false }, lines, () => {});
  const fields = body.fields.filter(({ name }) => name === 'depends');
  const values = fields.flatMap((field) => field.values);
  const said = values.map((value) => value.text).join(', ');
  const isPlain = said === '' || saysNone(said) || said === card.dependsOn.join(', ');
  const depends = [dependsOnLine(dependsOn), ...(isPlain ? [] : [`**Order, as first written:** ${said}`])];

  const edits = new Map<FileLine | undefined, string[]>();
  for (const { line } of [...fields, ...values]) edits.set(line, []);
  for (const { line, textAt, id: written } of body.items) {
    if (!written?.id.toLowerCase().startsWith(`${card.id.toLowerCase()}.`)) continue;
    const [before, label] = [line.text.slice(0, textAt), line.text.slice(textAt, textAt + written.length)];
    const renamed = label.replace(written.id, id + written.id.slice(card.id.length));
    edits.set(line, [before + renamed + line.text.slice(textAt + written.length)]);
  }
  const heading = `## ${id} — ${card.title}`;
  edits.set(lines[0], fields[0] ? [heading] : [heading, '', ...depends, ...gapBefore(lines[1])]);
  if (lines[1]?.underline) edits.set(lines[1], []);
  if (fields[0]) edits.set(fields[0].line, [...depends, ...gapBefore(lines[(values.at(-1) ?? fields[0]).line.number])]);
  return lines.flatMap((line) => edits.get(line) ?? [line.text]);
}

/** A list right below "Depends on" would be read as more of it. */
const gapBefore = (next: FileLine | undefined): string[] =>
  next?.text.trim() && !next.text.startsWith('**') ? [''] : [];

/**
 * Reads the plan that is about to be written, and refuses it unless the old cards are unchanged and the new ones
 * say what was meant. Only a card that was copied as written may bring warnings.
 */
export function readBack(before: string, after: string, file: string, added: PlacedTask[], source: string) {
  const refusal = (cause: string) => new UsageError(`${source} cannot be imported, so nothing was changed. ${cause}`);
  const old = parsePlan(before, file).cards;
  const { cards, warnings } = parseOrRefuse(after, file, refusal);
  const changed = old.find((card, place) => cards[place]?.id !== card.id || cards[place].digest !== card.digest);
  if (changed || cards.length > old.length + added.length) {
    throw refusal(`It would change how ${file} is read. Close any code fence or comment that is left open there.`);
  }
  const fresh = cards.slice(old.length);
  const warningsOf = (place: number): Problem[] =>
    warnings.filter(({ line }) => line >= (fresh[place]?.line ?? 0) && line < (fresh[place + 1]?.line ?? Infinity));
  for (const [place, task] of added.entries()) {
    const card = fresh[place];
    const isFaithful = card && isAsMeant(card, task) && (task.card || warningsOf(place).length === 0);
    if (!isFaithful)
      throw refusal(`Its task ${task.key ?? task.id} would not be read as it is meant. Simplify its text.`);
  }
  return { cards: fresh, warnings: fresh.flatMap((_, place) => warningsOf(place)) };
}

function parseOrRefuse(text: string, file: string, refusal: (cause: string) => Error) {
  try {
    return parsePlan(text, file);
  } catch (error) {
    throw error instanceof FileError ? refusal(error.problem.cause) : error;
  }
}

function isAsMeant(card: Card, task: PlacedTask): boolean {
  const fields = task.card ?? { risk: 'normal' as const, targets: [] };
  const items = task.card?.items ?? draftItems(task).map(({ kind }) => ({ kind, commands: [] }));
  const { id, status, dependsOn } = task;
  return meaningAsText(card) === meaningAsText({ ...fields, id, status, dependsOn, items });
}

type Meaning = Pick<Card, 'id' | 'status' | 'dependsOn' | 'risk' | 'targets' | 'profile'> & {
  items: { kind: string; commands: string[] }[];
};

function meaningAsText({ id, status, dependsOn, risk, targets, profile, items }: Meaning): string {
  const checks = items.map((item) => [item.kind, item.commands]);
  return JSON.stringify([id, status, dependsOn, risk, targets, profile?.name, checks]);
}
