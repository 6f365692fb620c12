import { stripVTControlCharacters } from 'node:util';

// Controls other than tab and line feed, Unicode's own line breaks, and the marks that reorder text.
const UNSAFE = /(?![\t\n])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text that cannot drive a terminal. Line feeds and tabs stay. */
export const plainText = (text: string): string =>
  stripVTControlCharacters(text).replace(/\r\n?/g, '\n').replace(UNSAFE, '');

/** Plain text on one line, so that it cannot start a heading, a trailer or a log line of its own. */
export const oneLine = (text: string, limit = Number.POSITIVE_INFINITY): string =>
  clip(plainText(text).replace(/\s+/g, ' ').trim(), limit);

/** At most `limit` UTF-16 units, never ending in half a surrogate pair. */
export const clip = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** "a, b and 3 more" */
export function listOf(names: readonly string[], most = 5): string {
  const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** "the Coder", but "Security" and "Main", which are no names of an occupation. */
export const the = (title: string): string => (/(er|or|ect|[iy]st|ic|ian)$/i.test(title) ? `the ${title}` : title);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const The = (title: string): string => capitalised(the(title));

/** Words as a shell would take them back. */
export const quotedForShell = (words: string[]): string =>
  words.map((word) => (/^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');

/** Puts `text` in the place of the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export const insertion = (at: number, text: string): Splice => ({ start: at, end: at, text });

/** Splices may come in any order but must not overlap. Insertions at one place keep their order. */
export function applySplices(text: string, splices: Splice[]): string {
  let result = '';
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, splice.start) + splice.text;
    done = splice.end;
  }
  return result + text.slice(done);
}

/** The line ending that a file uses, for the lines that an edit adds. */
export const detectLineEnding = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

export const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const { s: SECOND, m: MINUTE, h: HOUR } = UNIT_MS;

export function formatDuration(ms: number): string {
  if (ms < 10 * SECOND) return `${(Math.max(0, ms) / SECOND).toFixed(1)} s`;
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)} s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min`;
  const minutes = Math.floor((ms % HOUR) / MINUTE);
  return `${Math.floor(ms / HOUR)} h${minutes ? ` ${minutes} min` : ''}`;
}

/** The local time of day, as 15:04; with the date if that is far from `now`. */
export function formatClock(at: number, now = at): string {
  const date = new Date(at);
  const day = Math.abs(at - now) < 18 * HOUR ? '' : ` on ${date.toDateString().slice(0, 10)}`;
  return date.toTimeString().slice(0, 5) + day;
}

export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  return tokens < 999_500 ? `${Math.round(tokens / 1000)}k` : `${(tokens / 1e6).toFixed(1)}M`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 2 ** 20) return `${Math.ceil(Math.max(0, bytes) / 2 ** 10)} KB`;
  return bytes < 2 ** 30 ? `${Math.round(bytes / 2 ** 20)} MB` : `${(bytes / 2 ** 30).toFixed(1)} GB`;
}

export const formatCost = (dollars: number): string => `$${dollars.toFixed(2)}`;

export const shortHash = (hash: string): string => hash.slice(0, 7);

/** To a shell these are letters, so `! grep “TODO” a.txt` always passes. Inside straight quotes they are meant so. */
export const hasCurlyQuotes = (command: string): boolean =>
  !command.includes('\n') && /(?:^|[\s=])[“‘]/.test(command.replace(/"[^"]*"|'[^']*'/g, '""'));
