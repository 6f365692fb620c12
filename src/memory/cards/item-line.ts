import type { Line } from '../markdown/markdown.ts';
import { ID } from './heading.ts';

/** A line that starts with a bullet, a number or a box. Places are counted from the start of the line. */
export interface ListLine {
  /** What is between the box's brackets. */
  box?: { at: number; mark: string; ticked: boolean };
  textAt: number;
}

const BULLET =
  /^[\s\u200b\ufeff]{0,200}(?:(?:\\?[-*+•◦▪–—]|\d{1,9}\\?[.)])(?:\s+|(?=\\?\[))|(?=\\?\[)|[☐☑☒✅⬜]\ufe0f?\s*)/;
const BOX = /^(\\?\[)(\s{0,3}(?:[xXхХ×✓✔✅~/?!>.-]\ufe0f?\s{0,3})?)\\?\](?![(:])\*?\s*/;
const TICKED = /[xXхХ×✓✔✅]/;

const WRAPPED_ID = new RegExp(`^(?:\\*\\*|\`)?\\\\?\\[(${ID})\\\\?\\](?!\\()(?:\\*\\*|\`)?\\s*`);
const BARE_ID = new RegExp(`^(?:\\*\\*|\`)?(${ID})(?:\\*\\*|\`)?(?::\\*\\*|(?=(\\s{0,9}[—–:-])\\s)|(?=\\s|$))`);

export function listLineOf({ text }: Pick<Line, 'text'>): ListLine | undefined {
  const bullet = BULLET.exec(text)?.[0];
  if (bullet === undefined) return undefined;
  const [whole, opener = '', mark = ''] = BOX.exec(text.slice(bullet.length)) ?? [];
  if (!whole) return bullet.trim() ? { textAt: bullet.length } : undefined;
  const box = { at: bullet.length + opener.length, mark, ticked: TICKED.test(mark) };
  return { box, textAt: bullet.length + whole.length };
}

/** The ID that an item's text starts with: `[S2.D1]`, `S2.D1 —`, or `[D1]` for short. */
export function writtenIdOf(text: string, cardId: string): { id: string; length: number } | undefined {
  const wrapped = WRAPPED_ID.exec(text);
  const [whole, id, separator] = wrapped ?? BARE_ID.exec(text) ?? [];
  if (!whole || !id) return undefined;
  if (wrapped && /^[DOJ]\d+$/.test(id)) return { id: `${cardId}.${id}`, length: whole.length };
  const isOwn = id.toLowerCase().startsWith(`${cardId.toLowerCase()}.`) && /\d$/.test(id);
  const isId = isOwn || (/\.[DOJM]\d+$/.test(id) && (wrapped || separator));
  return isId ? { id, length: whole.length } : undefined;
}

/** Whether the line is an item whose ID names this card. */
export function isItemOf(cardId: string, line: Line): boolean {
  const listed = listLineOf(line);
  return Boolean(listed && writtenIdOf(line.text.slice(listed.textAt), cardId)?.id.startsWith(`${cardId}.`));
}
