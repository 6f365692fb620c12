import { Document, isCollection, isScalar, Scalar, visit } from 'yaml';
import { isRecord } from '../data.ts';

/** `readable` uses plain and block text where it can; `quoted` holds in any surroundings. */
export type YamlStyle = 'readable' | 'quoted';

const SHORT = 90;
const UNPRINTABLE = /[\x7f-\xa0\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;

/** A value as lines of block YAML. Short lists and maps of plain values below the top go on one line. */
export const renderBlock = (value: unknown, style: YamlStyle): string[] => render(value, style, false).split('\n');

/** A value on one line, fit to stand inside brackets. */
export const renderInline = (value: unknown, style: YamlStyle): string => render([value], style, true).slice(1, -1);

function render(value: unknown, style: YamlStyle, inline: boolean): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, (key, node) => {
    if (isCollection(node)) node.flow = node === document.contents ? inline : inline || isShort(node.toJSON());
    if (!isScalar(node) || typeof node.value !== 'string' || key === 'key') return;
    if (style === 'quoted' || needsQuotes(node.value, inline)) node.type = Scalar.QUOTE_DOUBLE;
    else if (node.value.includes('\n')) node.type = Scalar.BLOCK_LITERAL;
  });
  const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).slice(0, -1);
  const escaped = text.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return inline ? `[${escaped.slice(1, -1).trim()}]` : escaped;
}

// Editors trim the ends of lines, and a block of text cannot start with a blank.
const needsQuotes = (text: string, inline: boolean): boolean =>
  text.search(UNPRINTABLE) !== -1 || (text.includes('\n') && (inline || /^\s|\s\n$|[^\S\n](\n|$)/.test(text)));

export function isShort(collection: object): boolean {
  const isPlain = (value: unknown) => !isRecord(value) && !Array.isArray(value) && !String(value).includes('\n');
  return Object.values(collection).every(isPlain) && JSON.stringify(collection).length <= SHORT;
}
