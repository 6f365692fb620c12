import distance from 'damerau-levenshtein';

/** The known word that this one is likely a slip for. Case and punctuation do not count. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  const typed = letters(word);
  let best: string | undefined;
  let fewest = typed.length < 6 ? 2 : 3;
  for (const candidate of known) {
    const meant = letters(candidate);
    if (Math.abs(meant.length - typed.length) >= fewest) continue;
    const slips = distance(typed, meant).steps;
    if (slips < fewest) [best, fewest] = [candidate, slips];
  }
  return best;
}

/** The end of a message about an unknown word. */
export function suggest(word: string, known: readonly string[], otherwise?: string): string {
  const meant = nearest(word, known);
  return meant ? `Did you mean "${meant}"?` : (otherwise ?? `Use one of: ${known.join(', ')}.`);
}

const letters = (word: string): string => word.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
