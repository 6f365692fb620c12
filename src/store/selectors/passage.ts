// A worker may hand in its result as JSON among its prose. That is for Main to read, and the user gets it in words.
import { resultSchema } from '../../base/contract.ts';
import { objectsIn } from '../../harness/outcomes/last-object.ts';

const FENCE_BEFORE = /(?<=^|\n)[ \t]*(?:```|~~~)\w*\s*$/;
const FENCE_AFTER = /^\s*(?:`+|~+)/;

/** The lines with each result blanked out, and by line the summary that stands in its place, which may be empty. */
export function withoutResults(lines: readonly string[]): { prose: string[]; summaries: Map<number, string> } {
  let text = lines.join('\n');
  const summaries = new Map<number, string>();
  const lineAt = (offset: number) => text.slice(0, offset).split('\n').length - 1;
  for (const object of [...objectsIn(text)].toReversed()) {
    const [, firstKey = ''] = object.text.match(/^\{\s*"(\w+)"/) ?? [];
    const isResult = /["']verdict["']\s*:/.test(object.text) || (!object.closed && firstKey in resultSchema.shape);
    const isQuoted = text[object.start - 1] === '`';
    if (!isResult || isQuoted) continue;

    // One that is still being written, or was too long to keep, goes on to its fence or to the end.
    const stop = object.closed ? object.end : object.end + text.slice(object.end).search(/\n[`~]|$/);
    const [before, after] = [text.slice(0, object.start).match(FENCE_BEFORE), text.slice(stop).match(FENCE_AFTER)];
    const [start, end] = [before?.index ?? object.start, stop + ((before && after?.[0].length) ?? 0)];
    const [first, last] = [lineAt(start), lineAt(end)];
    for (let line = first; line <= last; line++) summaries.set(line, '');
    summaries.set(last, summaryIn(text.slice(start, end)));
    text = text.slice(0, start) + '\n'.repeat(last - first) + text.slice(end);
  }
  return { prose: text.split('\n'), summaries };
}

/** As much of it as there is. */
function summaryIn(json: string): string {
  const [, summary = ''] = json.match(/"summary"\s*:\s*"((?:\\["\\/bfnrt]|\\u[\da-fA-F]{4}|[^"\\\p{Cc}])*)/u) ?? [];
  return JSON.parse(`"${summary}"`);
}
