import { plainText } from '../base/text.ts';

/** Markup. It can only be made from a template, so that all other text is escaped. */
class Markup {
  constructor(readonly source: string) {}
}

export type Html = Markup | string | number | false | undefined | readonly Html[];

export const html = (parts: TemplateStringsArray, ...values: Html[]): Html =>
  new Markup(parts.map((part, at) => part + sourceOf(values[at])).join(''));

export function sourceOf(value: Html): string {
  if (value instanceof Markup) return value.source;
  if (value === false || value === undefined) return '';
  if (typeof value === 'object') return value.map(sourceOf).join('');
  return plainText(String(value)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** Text in which backticks mark code, as they do in a card. */
export const prose = (text: string): Html =>
  text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));

export const percent = (share: number): string => `${(share * 100).toFixed(3)}%`;
