import { type Line, readLines } from './markdown/markdown.ts';
import { outline, type Part } from './markdown/outline.ts';

interface Split {
  lines: Line[];
  parts: Part[];
}

/** What is kept from an earlier text keeps that whole text in memory, so now and then all is dropped. */
export const MAX_REUSES = 20;

// A long plan takes a while to split. A step reads one text of it several times, and the next text differs by a tick.
let latest: (Split & { text: string; reuses: number }) | undefined;

/** Callers must not change what this gives. */
export function splitPlan(text: string, file = 'STEPS.md'): Split {
  if (latest?.text === text) return latest;
  const ticked = latest && latest.reuses < MAX_REUSES && withNewTicks(latest, text);
  if (latest && ticked) latest = { text, ...ticked, reuses: latest.reuses + 1 };
  else {
    const lines = readLines(text, file);
    latest = { text, lines, parts: outline(lines), reuses: 0 };
  }
  return latest;
}

/** Nothing unless the two texts differ only in plain boxes, whose marks have no say in where a part begins. */
function withNewTicks(old: Split & { text: string }, text: string): Split | undefined {
  if (old.text.length !== text.length || unticked(old.text) !== unticked(text)) return undefined;
  const lines = [...old.lines];
  const parts = old.parts.map((part) => {
    const [from, to] = [part.lines[0]?.start, part.lines.at(-1)?.next];
    if (old.text.slice(from, to) === text.slice(from, to)) return part;
    const own = part.lines.map((line) => ({ ...line, text: text.slice(line.start, line.start + line.text.length) }));
    for (const line of own) lines[line.number - 1] = line;
    return { ...part, lines: own };
  });
  // A fence or a comment refers back to its lines.
  const cutsLiteral = parts.some((part, at) => part !== old.parts[at] && part.lines.some(({ literal }) => literal));
  return cutsLiteral ? undefined : { lines, parts };
}

const unticked = (text: string): string => text.replace(/(\n *[-*+] \[)x\]/g, '$1 ]');
