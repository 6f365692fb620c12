import { plainText } from '../../base/text.ts';

type Part = string | false | undefined;

/** Nothing, if it would have nothing under its heading. */
export function section(title: string, ...parts: Part[]): string {
  const body = parts.filter(Boolean).join('\n');
  return body && `## ${title}\n${body}`;
}

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

/** In a fence that nothing inside can close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${plainText(text).trimEnd()}\n${fence}`;
}
