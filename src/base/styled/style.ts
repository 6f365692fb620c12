import { printable } from './width.ts';

/** What a piece of text means. Only the painter knows colours. */
export type Style = 'bold' | 'dim' | 'italic' | 'inverse' | 'accent' | 'good' | 'bad' | 'warn' | 'special';

/** Strings may come from anyone: nothing reaches the screen except through `spansOf`. */
export type Styled = string | false | undefined | { style?: Style; text: Styled; spoken?: string } | readonly Styled[];

export interface Span {
  text: string;
  styles: readonly Style[];
}

export const styled = (style: Style | undefined, text: Styled): Styled => (style && text ? { style, text } : text);

export const bold = (text: Styled) => styled('bold', text);
export const dim = (text: Styled) => styled('dim', text);
export const italic = (text: Styled) => styled('italic', text);
export const inverse = (text: Styled) => styled('inverse', text);
export const accent = (text: Styled) => styled('accent', text);
export const good = (text: Styled) => styled('good', text);
export const bad = (text: Styled) => styled('bad', text);
export const warn = (text: Styled) => styled('warn', text);
export const special = (text: Styled) => styled('special', text);

/** A screen reader gets the words in place of the text. With none, it is ornament. */
export const spokenAs = (spoken: string, text: Styled): Styled => text && { text, spoken };

/** The name of a key to press. */
export const keycap = (name: string) => bold(accent(name));

/** The parts that are there, with a separator between them. */
export const joined = (parts: readonly Styled[], separator: Styled = dim(' · ')): Styled =>
  parts.some(Boolean) && parts.filter(Boolean).flatMap((part, index) => (index ? [separator, part] : [part]));

export const spaces = (count: number): string => ' '.repeat(Math.max(0, count));

/** Far more than any pane shows of one line, and little enough to measure at once. */
const MOST_UNITS = 4000;

/** Flat, on one line, and unable to drive a terminal. */
export function spansOf(text: Styled, styles: readonly Style[] = [], spans: Span[] = []): Span[] {
  if (!text) return spans;
  if (typeof text === 'string') spans.push({ text: printable(text.slice(0, MOST_UNITS)), styles });
  else if ('text' in text) spansOf(text.text, text.style ? [...styles, text.style] : styles, spans);
  else for (const part of text) spansOf(part, styles, spans);
  return spans;
}

export const fromSpans = (spans: readonly Span[]): Styled =>
  spans.map(({ text, styles }) => styles.reduceRight<Styled>((inner, style) => styled(style, inner), text));

export const unstyled = (text: Styled): string =>
  spansOf(text)
    .map((span) => span.text)
    .join('');

export function spoken(text: Styled): string {
  if (typeof text !== 'object') return unstyled(text);
  return 'text' in text ? spoken(text.spoken ?? text.text) : text.map(spoken).join('');
}
