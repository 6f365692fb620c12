// Markdown's inline code.

export interface CodeSpan {
  code: string;
  start: number;
  end: number;
}

/** A run of backticks opens a span, and the next run of the same length closes it. */
export function codeSpans(text: string): CodeSpan[] {
  if (!text.includes('`')) return [];
  const runs = [...text.matchAll(/`+/g)].map(({ 0: marks, index }) => ({ size: marks.length, index, closer: -1 }));
  const nextOfSize = new Map<number, number>();
  for (const run of runs.toReversed()) {
    run.closer = nextOfSize.get(run.size) ?? -1;
    nextOfSize.set(run.size, run.index);
  }
  const spans: CodeSpan[] = [];
  for (const { size, index, closer } of runs) {
    if (closer === -1 || index < (spans.at(-1)?.end ?? 0) || text[index - 1] === '\\') continue;
    spans.push({ code: text.slice(index + size, closer).trim(), start: index, end: closer + size });
  }
  return spans;
}

/** The text with each span, and each stretch around the spans, rewritten. What has no rewriter stays as written. */
export function rewriteSpans(
  text: string,
  { inside, outside }: { inside?(span: CodeSpan, index: number): string; outside?(stretch: string): string },
): string {
  const spans = codeSpans(text);
  const around = stretchesAround(spans, text).map((stretch) => outside?.(stretch) ?? stretch);
  const code = spans.map((span, index) => inside?.(span, index) ?? text.slice(span.start, span.end));
  return around.map((stretch, index) => stretch + (code[index] ?? '')).join('');
}

/** Whether a backtick is left over, which throws the pairs off. */
export const hasLoneBacktick = (text: string): boolean =>
  text.includes('`') && stretchesAround(codeSpans(text), text).some((stretch) => /(?<!\\)`/.test(stretch));

/** The text before each span, and that after the last. */
const stretchesAround = (spans: CodeSpan[], text: string): string[] =>
  [...spans, { start: text.length }].map(({ start }, index) => text.slice(spans[index - 1]?.end, start));
