// Writes a card from text that came from elsewhere. Whatever that text holds, it is read back as text.
import { oneLine } from '../../base/text.ts';
import { rewriteSpans } from '../markdown/code-spans.ts';
import { readLines, visible } from '../markdown/markdown.ts';
import { blockQuote, codeSpan } from '../markdown/write.ts';
import { type CardItem, type CardStatus, ITEM_LETTERS, isPutAside } from '../plan.ts';
import { readCard } from './card.ts';
import { cardHeadingOf } from './fields.ts';

export interface CardDraft {
  id: string;
  title: string;
  status: CardStatus;
  dependsOn: string[];
  goal?: string;
  /** Such as Profile and Risk. */
  fields?: Record<string, string | undefined>;
  targets?: string[];
  /** Any number of lines. */
  notes?: string;
  items: ItemDraft[];
}

export interface ItemDraft extends Pick<CardItem, 'kind' | 'text' | 'ticked'> {
  /** Plain bullets below it. */
  details?: string[];
  /** Makes an Objective gate this command and nothing else. */
  isCommand?: boolean;
}

const MAX_TITLE = 120;

const SECTIONS = [
  { kind: 'do', label: '**Do:**' },
  { kind: 'objective', label: '### Objective gates' },
  { kind: 'judgment', label: '### Judgment gates' },
] as const;

/** The card's lines. No gate is a command unless its draft says so. */
export function renderCard(draft: CardDraft): string[] {
  const { id, status, dependsOn, fields = {}, targets = [] } = draft;
  const title = inline(draft.title);
  const isTitleLost = title.length > MAX_TITLE && hasOwnWork(draft);
  const goal = inline([isTitleLost ? draft.title : '', draft.goal ?? ''].join(' '));
  const items = draftItems(draft);
  return [
    `## ${id} — ${headingTitle(oneLine(title, MAX_TITLE))}`,
    '',
    ...(goal ? [`**Goal:** ${goal}`] : []),
    ...(isPutAside(status) ? [`**Status:** ${status}`] : []),
    dependsOnLine(dependsOn),
    ...Object.entries(fields).flatMap(([name, value]) => (value ? `**${name}:** ${inline(value)}` : [])),
    ...(targets.length > 0 ? ['**Target files:**', ...targets.map((target) => `- ${codeSpan(target)}`)] : []),
    ...blockQuote('Notes', draft.notes),
    ...SECTIONS.flatMap(({ kind, label }) => {
      const own = items.filter((item) => item.kind === kind);
      const lines = own.flatMap((item, index) => itemLines(item, id, `${id}.${ITEM_LETTERS[kind]}${index + 1}`));
      return own.length > 0 ? ['', label, ...lines] : [];
    }),
  ];
}

/** The items that a draft's card has: with its title where there would be nothing to do, and all ticked if it is done. */
export function draftItems(draft: Omit<CardDraft, 'dependsOn'>): ItemDraft[] {
  const title: ItemDraft[] = hasOwnWork(draft) ? [] : [{ kind: 'do', text: draft.title, ticked: false }];
  const items = [...title, ...draft.items.filter(({ text }) => inline(text))];
  const sorted = SECTIONS.flatMap(({ kind }) => items.filter((item) => item.kind === kind));
  return sorted.map((item) => ({ ...item, ticked: item.ticked || draft.status === 'done' }));
}

/** Always written, since a card without it waits for whichever card comes to stand before it. */
export const dependsOnLine = (ids: string[]): string => `**Depends on:** ${ids.join(', ') || 'none'}`;

const hasOwnWork = ({ items, status }: Pick<CardDraft, 'items' | 'status'>): boolean =>
  items.some(({ kind, text, ticked }) => kind === 'do' && inline(text) && (status === 'done' || !ticked));

/** One line, in which nothing outside a code span is HTML, a comment or a box. */
function inline(text: string): string {
  const line = visible(`${oneLine(text)}.`).slice(0, -1);
  const escaped = (part: string) => part.replace(/<(?=[/?a-z])|\[(?=[ x]\])/gi, '\\$&').replaceAll('<!', '<\\!');
  return rewriteSpans(line, { outside: escaped }).trim();
}

/** Closing hashes would be dropped, and a title in brackets would make the card a placeholder. */
function headingTitle(text: string): string {
  const title = text.replace(/(?<=^| )#+$/, '\\$&');
  return cardHeadingOf({ heading: { level: 2, title: `S1 — ${title}` } })?.isPlaceholder ? `“${title}”` : title;
}

/** The least changed form that the plan's own reader takes for one item that runs nothing, and does not warn of. */
function itemLines({ text, ticked, details = [], isCommand }: ItemDraft, cardId: string, id: string): string[] {
  const linesOf = ([first, ...rest]: string[]) => [
    `- [${ticked ? 'x' : ' '}] [${id}] ${first}`,
    ...rest.map((detail) => `  - ${detail}`),
  ];
  if (isCommand) return linesOf([codeSpan(`$ ${text}`)]);
  const written = [text, ...details].map(inline).filter(Boolean);
  const unquoted = [text, ...details].map((part) => inline(withoutCode(oneLine(part)))).filter(Boolean);
  const inQuotes = unquoted.map((part, index) => (index > 0 ? `“${part}”` : part));
  const forms = [written, unquoted, inQuotes].map(linesOf);
  return forms.find((lines) => isInert(lines, cardId)) ?? linesOf([`Confirm: ${unquoted.join(' ')}`]);
}

const withoutCode = (text: string): string =>
  rewriteSpans(text, { inside: ({ code }) => `“${code}”` }).replaceAll('`', "'");

function isInert(itemLines: string[], id: string): boolean {
  const text = [`## ${id}`, ...itemLines].join('\n');
  const lines = readLines(text, 'STEPS.md');
  let isWarnedOf = false;
  const { card, body } = readCard(text, { id, title: id, level: 2, isPlaceholder: false }, lines, () => {
    isWarnedOf = true;
  });
  const isOneItem = body.items[0]?.more.length === itemLines.length - 1;
  return isOneItem && !isWarnedOf && card.items[0]?.commands.length === 0;
}
