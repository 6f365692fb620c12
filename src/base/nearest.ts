/** The known word that this one is likely a slip for. Case and punctuation do not count. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  const typed = letters(word);
  let best: string | undefined;
  let fewest = typed.length < 6 ? 2 : 3;
  for (const candidate of known) {
    const meant = letters(candidate);
    if (Math.abs(meant.length - typed.length) >= fewest) continue;
    const slips = distance(typed, meant);
    if (slips < fewest) [best, fewest] = [candidate, slips];
  }
  return best;
}

/** The end of a message about an unknown word. */
export function suggest(
  word: string,
  known: readonly string[],
  otherwise = `Use one of: ${known.join(', ')}.`,
): string {
  const meant = nearest(word, known);
  return meant ? `Did you mean "${meant}"?` : otherwise;
}

const letters = (word: string): string => word.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Letters added, dropped, changed or swapped with a neighbour. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number) => rows[row]?.[column] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Number.POSITIVE_INFINITY;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swapped));
    }
  }
  return at(a.length, b.length);
}
