import { plainText } from '../../base/text.ts';
import { fenceFor } from './write.ts';

type Part = string | false | undefined;

/** Nothing, if it would have nothing under its heading. */
export function section(title: string, ...parts: Part[]): string {
  const body = parts.filter(Boolean).join('\n');
  return body && `## ${title}\n${body}`;
}

/** The parts that have something in them, a blank line apart. */
export const paragraphs = (parts: Part[]): string => parts.filter(Boolean).join('\n\n');

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

/** In a fence that nothing inside can close. */
export function fenced(text: string, language = ''): string {
  const content = plainText(text).trimEnd();
  const fence = fenceFor(content, 3);
  return `${fence}${language}\n${content}\n${fence}`;
}
