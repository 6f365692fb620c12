// Each imported card and decision holds a comment that says where it came from. No other record is kept,
// so it is known again however it has been ticked, edited, renamed or moved.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { digestOf } from '../base/data.ts';
import type { Card } from '../memory/plan.ts';

export interface ImportOrigin {
  /** The source's path from the project's folder. */
  from: string;
  /** The format that it was read as. */
  as?: string;
  part?: string;
  key?: string;
  /** Fingerprints of what the source had. */
  section?: string;
  title?: string;
  body?: string;
}

/** Surest first. A title counts before a number, since adding a task often renumbers the rest. */
const LIKENESSES: (keyof ImportOrigin)[][] = [
  ['title', 'key', 'section', 'body'],
  ['title', 'key', 'section'],
  ['title', 'body'],
  ['title'],
  ['key'],
];

export function originComment(origin: ImportOrigin): string {
  const encode = (value: string) => value.replace(/[\s%<>`\p{C}]/gu, (mark) => percent(Buffer.from(mark)));
  const fields = Object.entries(origin).flatMap(([name, value]) => (value ? [`${name}=${encode(value)}`] : []));
  return `<!-- imported ${fields.join(' ')} -->`;
}

export function originIn(text: string): ImportOrigin | undefined {
  const fields = /^ {0,3}<!-- imported (from=.*) -->/m.exec(text)?.[1];
  if (!fields) return undefined;
  const query = fields.replace(/[&+]/g, encodeURIComponent).replaceAll(' ', '&');
  return { from: '', ...Object.fromEntries(new URLSearchParams(query)) };
}

/** Of the words alone, so that spacing, emphasis and a mark such as ✅ change nothing. */
export function fingerprint(text: string): string {
  const plain = text.normalize().toLowerCase();
  return digestOf(plain.match(/[\p{L}\p{N}]+/gu) ?? text).slice(0, 8);
}

/** For each thing in one source, the card or decision that an earlier import made of it. */
export function earlierImports<Found extends Pick<Card, 'id' | 'title' | 'text'>>(
  incoming: { id: string; origin: ImportOrigin }[],
  entries: Found[],
  projectDir: string,
): (Found | undefined)[] {
  const origins = incoming.map(({ origin }) => origin);
  const marked = entries.map((entry) => ({ entry, origin: originIn(entry.text) }));
  const known = marked.flatMap(({ origin }) => origin ?? []);
  const sources = sameSources(origins, known, projectDir);
  const left = new Set(marked.filter(({ origin }) => origin && sources.has(sourceKey(origin))));
  const found: (Found | undefined)[] = incoming.map(() => undefined);
  for (const names of LIKENESSES) {
    // If no title at all is known, the file now holds another plan with the same numbers.
    if (!names.includes('title') && incoming.length > 1 && !found.some(Boolean)) break;
    const likeness = (origin?: ImportOrigin) => names.map((name) => origin?.[name] || '').join(' ');
    const alike = new Map<string, typeof marked>();
    for (const each of left) alike.set(likeness(each.origin), [...(alike.get(likeness(each.origin)) ?? []), each]);
    for (const [place, origin] of origins.entries()) {
      const match = found[place] || !likeness(origin) ? undefined : alike.get(likeness(origin))?.shift();
      if (match && left.delete(match)) found[place] = match.entry;
    }
  }
  // An entry that was copied by hand, or has lost its comment, is known by its ID and title together.
  const unmarked = new Map(marked.flatMap(({ entry, origin }) => (origin ? [] : [[entry.id, entry] as const])));
  return incoming.map(({ id, origin }, place) => {
    const entry = unmarked.get(id);
    return found[place] ?? (entry && fingerprint(entry.title) === origin.title ? entry : undefined);
  });
}

/** This source, and what it was before its file or part got a new name: all that came from that is most of this one. */
function sameSources(incoming: ImportOrigin[], known: ImportOrigin[], projectDir: string): Set<string> {
  const contentOf = ({ title, body }: ImportOrigin) => `${title} ${body}`;
  const contents = new Set(incoming.map(contentOf));
  const moved = [...new Set(known.map(sourceKey))].filter((source) => {
    const group = known.filter((origin) => sourceKey(origin) === source);
    const isAlike = group.length * 2 > incoming.length && group.every((origin) => contents.has(contentOf(origin)));
    const from = group[0]?.from ?? '';
    return isAlike && (from === incoming[0]?.from || !existsSync(resolve(projectDir, from)));
  });
  return new Set([...incoming.map(sourceKey), ...moved]);
}

const sourceKey = ({ from, part }: ImportOrigin): string => `${from}\n${part ?? ''}`;

const percent = (bytes: Buffer): string => bytes.toString('hex').replace(/../g, '%$&');
