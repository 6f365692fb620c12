// Reading which of some known names a model means.
import { oneLine } from '../../base/text.ts';

/** The one name that a short text holds, as "the Test Writer" holds test-writer; else the text, fit to be shown. */
export function nameIn(text: string, names: string[]): string {
  const said = oneLine(text, 60).toLowerCase();
  if (names.includes(said)) return said;
  const held = names.filter((name) => holds(said, name));
  // "Test Writer" also holds a name such as writer, which is then not meant.
  const [name, other] = held.filter((part) => !held.some((whole) => whole !== part && holds(whole, part)));
  return name && !other ? name : said;
}

const holds = (text: string, name: string): boolean => wordsOf(text).includes(wordsOf(name));

const wordsOf = (text: string): string => ` ${text} `.replace(/[^\p{L}\p{N}]+/gu, ' ');
