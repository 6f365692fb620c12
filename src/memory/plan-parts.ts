import { type Line, readLines } from './markdown.ts';
import { outline, type Part } from './outline.ts';

// A step reads and edits one text of the plan several times, and a long plan takes a while to split.
let latest: { text: string; lines: Line[]; parts: Part[] } | undefined;

/** Callers must not change what this gives. */
export function splitPlan(text: string, file = 'STEPS.md'): { lines: Line[]; parts: Part[] } {
  if (latest?.text !== text) {
    const lines = readLines(text, file);
    latest = { text, lines, parts: outline(lines) };
  }
  return latest;
}
