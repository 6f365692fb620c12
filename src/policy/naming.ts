// Reading which of some known names a model means.
import { oneLine } from '../base/text.ts';

/** The one name that a short text holds, as "the Test Writer" holds test-writer; else the text, fit to be shown. */
export function nameIn(text: string, names: string[]): string {
  const said = oneLine(text, 60).toLowerCase();
  const held = names.filter((name) => wordsOf(said).includes(wordsOf(name)));
  const [name, other] = held.filter((one) => !held.some((two) => two !== one && wordsOf(two).includes(wordsOf(one))));
  return names.includes(said) || !name || other ? said : name;
}

const wordsOf = (text: string): string => ` ${text} `.replace(/[^\p{L}\p{N}]+/gu, ' ');
