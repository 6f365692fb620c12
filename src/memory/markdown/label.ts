import { type Line, visible } from './markdown.ts';

/** The name of a field or section: `**Name:** value`, `Name: value`, `**Name**` or a heading. */
export interface Label {
  /** In lower case, without remarks in brackets, emoji or numbering. */
  name: string;
  value: string;
  /** Where the value starts in the line. */
  valueAt: number;
  /** Whether it is a heading or in bold or italics, which ordinary prose with a colon is not. */
  marked: boolean;
}

const LEAD = /^\s{0,40}(?:#{1,6}\s{0,9}|(?:[-*+•]|\d{1,3}[.)])\s{1,9})?/;
const EMPHASIZED =
  /^(\*\*|__|\*|_)([^*_:：`]{1,60}?)(?:[:：]\s{0,9}\1|\1\s{0,9}[:：]|\1(?=\s*$)|\1\s{1,9}[—–-](?=\s))\s*/;
const PLAIN = /^(?:\*\*)?(\p{L}[^*:：`]{0,59})[:：](?!\/\/)\s*/u;

export function labelOf(line: Pick<Line, 'text' | 'heading'>): Label | undefined {
  if (!line.heading && !/[:：*_]/.test(line.text)) return undefined;
  const [lead = ''] = LEAD.exec(line.text) ?? [];
  const rest = line.text.slice(lead.length);
  const emphasized = EMPHASIZED.exec(rest);
  const plain = emphasized ? null : PLAIN.exec(rest);
  const name = emphasized?.[2] ?? plain?.[1] ?? line.heading?.title.slice(0, 80);
  if (name === undefined) return undefined;
  const valueAt = lead.length + ((emphasized ?? plain)?.[0].length ?? rest.length);
  return {
    name: normalName(name),
    value: visible(line.text.slice(valueAt)),
    valueAt,
    marked: Boolean(emphasized ?? line.heading),
  };
}

const normalName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/\([^()]*\)/g, '')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();

/** The first word of a value, in lower case and without its decoration. */
export const firstWord = (value: string): string =>
  /[\p{L}\d](?:[-_]?[\p{L}\d])*/u.exec(value)?.[0].toLowerCase() ?? '';

/** Whether a value says that there is nothing. */
export const saysNone = (value: string): boolean =>
  /^[\s*_`(]{0,9}(?:(?:none|nothing|n\/a|no dependenc(?:y|ies))(?: yet)?[*_`)]{0,3}(?:\.?$|[.,;:] | [(—–-])|[-–—]{1,3}$|\[\]$)/i.test(
    value.trim(),
  );
