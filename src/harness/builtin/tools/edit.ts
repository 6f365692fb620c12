import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { listOf, plural } from '../../../base/text.ts';
import { checkFile, defineTool, pathSchema, writablePath } from './tool.ts';

export const writeTool = defineTool({
  kind: 'edit',
  description: 'Create a file and its folders, or replace a whole file. To change part of one, use edit.',
  input: z.object({ path: pathSchema, content: z.string() }),
  detail: ({ path }) => path,
  run({ path, content }, { request }) {
    const file = writablePath(path, request);
    const existed = existsSync(file);
    if (existed) checkFile(file, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, existed ? withEndingsOf(readFileSync(file, 'utf8'), content) : content);
    return `${existed ? 'Replaced' : 'Created'} ${path}, ${plural(lineCount(content.trimEnd()), 'line')}.`;
  },
});

export const editTool = defineTool({
  kind: 'edit',
  description: 'Replace text in a file. `old` must match exactly, indentation included, and in one place only.',
  input: z.object({
    path: pathSchema,
    old: z.string().min(1),
    new: z.string(),
    all: z.boolean().optional().describe('Replace every match.'),
  }),
  detail: ({ path }) => path,
  run({ path, old, new: replacement, all }, { request }) {
    const file = writablePath(path, request);
    checkFile(file, path);
    const bytes = readFileSync(file);
    if (!isUtf8(bytes)) throw new Error(`${path} is not UTF-8, and an edit would damage it. Use the shell.`);
    if (old === replacement) throw new Error('`old` and `new` are the same.');

    const text = bytes.toString();
    const pattern = new RegExp(old.split(/\r?\n/).map(literally).join('\\r?\\n'), 'g');
    const matches = [...text.matchAll(pattern)];
    if (matches.length === 0) throw new Error(`\`old\` is not in ${path}. ${hintFor(old, text)}`);
    const shown = matches.slice(0, 5).map(({ index }) => String(lineCount(text.slice(0, index))));
    if (matches.length > 1 && !all) {
      throw new Error(
        `\`old\` is in ${path} ${matches.length} times, first at lines ${listOf(shown)}. Add lines around it, or set \`all\`.`,
      );
    }
    const inserted = withEndingsOf(text, replacement);
    const edited = text.replace(pattern, () => inserted);
    writeFileSync(file, edited);
    return `Edited ${path} at line ${shown[0]}${matches.length > 1 ? ` and ${plural(matches.length - 1, 'more place')}` : ''}.`;
  },
});

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const lineCount = (text: string): number => text.split('\n').length;

/** The model never sees a file's line endings, so what it writes takes those that the file mostly has. */
function withEndingsOf(file: string, text: string): string {
  const crlf = file.split('\r\n').length - 1;
  return crlf * 2 > lineCount(file) - 1 ? text.replace(/\r?\n/g, '\r\n') : text;
}

/** Shows the place that shares most lines with `old`, spacing aside, so that the next try can copy from it. */
function hintFor(old: string, text: string): string {
  const squeeze = (line: string) => line.replace(/^\d+\t|\s+/g, '');
  const lines = text.split(/\r?\n/);
  const present = lines.map(squeeze);
  const wanted = old.trim().split('\n').map(squeeze);
  const scores = present.map((_, start) => wanted.filter((line, at) => line && line === present[start + at]).length);
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  if (best === 0) return 'Read the file again and copy the text exactly.';
  const start = scores.indexOf(best);
  return `The closest text is at line ${start + 1}:\n${lines.slice(start, start + wanted.length).join('\n')}`;
}
