/** Puts `text` in the place of the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export const insertion = (at: number, text: string): Splice => ({ start: at, end: at, text });

/** Splices may come in any order but must not overlap. Insertions at one place keep their order. */
export function applySplices(text: string, splices: Splice[]): string {
  let result = '';
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, splice.start) + splice.text;
    done = splice.end;
  }
  return result + text.slice(done);
}

/** The line ending that a file uses, for the lines that an edit adds. */
export const detectLineEnding = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';
