// Which added line took the place of which removed one.

import type { PatchLine } from '../base/patch.ts';

const LOOK_AHEAD = 12;
const LEAST_ALIKE = 0.4;

/** Indexes of lines that stand side by side. An unchanged line is on both sides. */
export interface Pair {
  left?: number;
  right?: number;
}

const known = new WeakMap<PatchLine[], Pair[]>();

/** Every line, in the order of both files. */
export function pairsOf(lines: PatchLine[]): Pair[] {
  const pairs = known.get(lines) ?? pairUp(lines);
  known.set(lines, pairs);
  return pairs;
}

function pairUp(lines: PatchLine[]): Pair[] {
  const pairs: Pair[] = [];
  let block = { removed: [] as number[], added: [] as number[], notes: [] as number[] };
  function endBlock() {
    if (block.removed.length + block.added.length === 0) return;
    alignBlock(lines, block.removed, block.added, pairs);
    for (const index of block.notes) pairs.push({ left: index, right: index });
    block = { removed: [], added: [], notes: [] };
  }
  for (const [index, { kind }] of lines.entries()) {
    if (kind === 'added' || kind === 'removed') block[kind].push(index);
    else if (kind === 'note' && lines[index - 1]?.kind !== 'same') block.notes.push(index);
    else {
      endBlock();
      pairs.push({ left: index, right: index });
    }
  }
  endBlock();
  return pairs;
}

/** Lines that are alike come together, and those between them in their order. */
function alignBlock(lines: PatchLine[], removed: number[], added: number[], pairs: Pair[]): void {
  let [left, right] = [0, 0];
  function fillUpTo(leftEnd: number, rightEnd: number) {
    while (left < leftEnd || right < rightEnd)
      pairs.push({
        left: left < leftEnd ? removed[left++] : undefined,
        right: right < rightEnd ? added[right++] : undefined,
      });
  }
  const textAt = (index: number) => lines[index]?.text.trim() ?? '';
  const newTexts = added.map(textAt);
  for (const [at, text] of removed.map(textAt).entries()) {
    const scores = newTexts.slice(right, right + LOOK_AHEAD).map((other) => likeness(text, other));
    const best = Math.max(...scores);
    if (best < LEAST_ALIKE) continue;
    // A later line that is hardly more alike would take the partners of those between.
    const match = right + scores.findIndex((score) => score >= Math.max(LEAST_ALIKE, best * 0.8));
    fillUpTo(at, match);
    fillUpTo(at + 1, match + 1);
  }
  fillUpTo(removed.length, added.length);
}

/** The share of their common start and end, which is quick enough to ask of every line. */
function likeness(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a.charCodeAt(start) === b.charCodeAt(start)) start++;
  while (start + end < shorter && a.charCodeAt(a.length - 1 - end) === b.charCodeAt(b.length - 1 - end)) end++;
  return shorter > 0 ? (2 * (start + end)) / (a.length + b.length) : 0;
}
