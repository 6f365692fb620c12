import { printable } from './width.ts';

/** What a piece of text means. Only the painter knows colours. */
export type Style = 'bold' | 'dim' | 'italic' | 'inverse' | 'accent' | 'good' | 'bad' | 'warn' | 'special';

/** Strings may come from anyone: nothing reaches the screen except through `spansOf`. */
export type Text = string | false | undefined | { style: Style; text: Text } | readonly Text[];

export interface Span {
  text: string;
  styles: readonly Style[];
}

export const styled = (style: Style | undefined, text: Text): Text => (style && text ? { style, text } : text);

export const bold = (text: Text) => styled('bold', text);
export const dim = (text: Text) => styled('dim', text);
export const italic = (text: Text) => styled('italic', text);
export const inverse = (text: Text) => styled('inverse', text);
export const accent = (text: Text) => styled('accent', text);
export const good = (text: Text) => styled('good', text);
export const bad = (text: Text) => styled('bad', text);
export const warn = (text: Text) => styled('warn', text);
export const special = (text: Text) => styled('special', text);

/** The name of a key to press. */
export const keycap = (name: string) => bold(accent(name));

/** The parts that are there, with a separator between them. */
export const joined = (parts: readonly Text[], separator: Text = dim(' · ')): Text =>
  parts.some(Boolean) && parts.filter(Boolean).flatMap((part, index) => (index ? [separator, part] : [part]));

export const spaces = (count: number): string => ' '.repeat(Math.max(0, count));

/** Far more than any pane shows of one line, and little enough to measure at once. */
const MOST_UNITS = 4000;

/** Flat, on one line, and unable to drive a terminal. */
export function spansOf(text: Text, styles: readonly Style[] = [], spans: Span[] = []): Span[] {
  if (!text) return spans;
  if (typeof text === 'string') spans.push({ text: printable(text.slice(0, MOST_UNITS)), styles });
  else if ('style' in text) spansOf(text.text, [...styles, text.style], spans);
  else for (const part of text) spansOf(part, styles, spans);
  return spans;
}

export const fromSpans = (spans: readonly Span[]): Text =>
  spans.map(({ text, styles }) => styles.reduceRight<Text>((inner, style) => styled(style, inner), text));

export const unstyled = (text: Text): string =>
  spansOf(text)
    .map((span) => span.text)
    .join('');
