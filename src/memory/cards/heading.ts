import type { Line } from '../markdown/markdown.ts';

export interface CardHeading {
  id: string;
  title: string;
  level: number;
  /** A template's `S9 — _(title)_`, still to be filled in. */
  isPlaceholder: boolean;
}

/** `S2`, `S4b`, `CART-02`, `MATRIX_HARDENING`. An ID also names git refs and files, so it is plain ASCII. */
export const ID = /[A-Za-z][A-Za-z0-9]{0,30}(?:[-_.][A-Za-z0-9]{1,30}){0,5}/.source;

const HEADING = new RegExp(`^[^\\p{L}\\p{N}~]{0,12}(${ID})(?![\\p{L}\\p{N}])([\\]*_\`\\\\]{0,4})(.*)$`, 'su');
const SEPARATOR = /^(?: ?(?:[—–―−‒:：·|]|--)| [-‑]|[-.)](?= |$))/;
const PLACEHOLDER = /^[_*]{0,2}(?:\([^()]*\)|<[^<>]*>|\.{3}|…)[_*]{0,2}$/;
const NOT_IDS = /^(?:NOTES?|TODO|WARNING|IMPORTANT|TIP|FAQ|README|GOAL|DO|GATES?|STATUS|RISK|PROFILE|VERIFICATION)$/;

export function cardHeadingOf({ heading }: Pick<Line, 'heading'>): CardHeading | undefined {
  const [, id, closer, rest = ''] = HEADING.exec(heading?.title.replaceAll('\\_', '_') ?? '') ?? [];
  if (!heading || !id || !looksLikeId(id) || NOT_IDS.test(id) || id.endsWith('.lock')) return undefined;
  const separator = SEPARATOR.exec(rest)?.[0];
  const written = rest.slice(separator?.length).trim();
  // With nothing after the ID to set it off, "S3 bucket notes" and "API design" are prose.
  const standsAlone = isNumbered(id) && (closer || /^(?: \P{Ll}|$)/u.test(rest));
  if (!standsAlone && (!separator || (!/\d/.test(id) && (heading.level === 1 || !written)))) return undefined;
  const title = heading.title.startsWith('**') ? written.replace(/^\*\* ?|\*\*$/g, '') : written;
  return { id, title: title || id, level: heading.level, isPlaceholder: PLACEHOLDER.test(title) };
}

/** It has a digit, or is in capitals. */
export const looksLikeId = (word: string): boolean => /\d/.test(word) || /^[A-Z][A-Z_.-]+$/.test(word);

/** `S2`, `S4b` or `CART-02`, which unlike `UTF8` or `API` is hardly ever a word. */
export const isNumbered = (id: string): boolean => /^(?:[A-Z]|[A-Z]+-)\d+[a-z]?$/.test(id);

/** Whether two IDs are of one series, as `S1` and `S2b` are. */
export function sameSeries(a: string, b: string): boolean {
  const seriesOf = (id: string) => /^(\D+)\d+[a-z]?$/.exec(id)?.[1];
  return seriesOf(a) !== undefined && seriesOf(a) === seriesOf(b);
}
