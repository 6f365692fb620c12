export interface CodeSpan {
  code: string;
  start: number;
  end: number;
}

const SUCCESS = /^[*_]{0,2} ?[*_]{0,2}(?:exits 0(?![.,]?\d)|passes|succeeds|is green)(?![\p{L}\d])/iu;
const NEARLY_SUCCESS =
  /^[\s*_:,(—–→=>-]{0,9}(?:(?:must|should|still|all|both|to|is|are|be|stays?|runs?)\s){0,3}(?:pass|succe|green|clean|ok\b|exit\w* (?:with |code |status ){0,3}(?:0|zero|clean|succe)|returns? 0|(?:has|with|reports?) no )/i;
const RUNNER =
  /^(?:\$|\.\/|(?:npm|npx|pnpm|yarn|bunx?|node|deno|tsc|make|just|cargo|go|uvx?|pytest|python3?|poetry|tox|ruff|mypy|mvn|gradle|dotnet|swift|bundle|rake|bash|sh|vitest|jest|eslint)(?: |$))/;

/** What Main runs for an Objective gate: code that starts with `$ `, is the whole gate, or is said to pass. */
export function commandsIn(text: string): string[] {
  return codeSpans(text)
    .filter((span) => isCommand(span, text))
    .map(({ code }) => code.replace(/^\$\s+/, ''));
}

/** Something in an Objective gate that looks meant to run, and will not. */
export function missedCommandIn(text: string): string | undefined {
  const spans = codeSpans(text);
  const missed = spans.find((span) => !isCommand(span, text) && RUNNER.test(span.code) && isSaidToRun(span, text));
  if (missed || spans.length > 0) return missed?.code;
  const bare = text.replace(/^run /i, '').replace(/[`'"´‘’“”]/g, '');
  const isBareCommand =
    RUNNER.test(bare) &&
    (/^[$.]|\b(?:pass(?:es)?|succeeds|exits 0|is green)\W?$/.test(bare) || /^\S+ (?:run )?\S+$/.test(bare));
  return isBareCommand ? bare.replace(/^\$ ?| (?:pass(?:es)?|succeeds|exits 0|is green)\W?$/g, '') : undefined;
}

/** A command written the way a gate is, in text that is no Objective gate. */
export function strayCommandIn(text: string): string | undefined {
  const isStray = (span: CodeSpan) =>
    span.code.startsWith('$ ') || (span.start === 0 && RUNNER.test(span.code) && SUCCESS.test(following(span, text)));
  return codeSpans(text).find(isStray)?.code;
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

function isCommand(span: CodeSpan, text: string): boolean {
  if (span.code === '' || span.code === '$') return false;
  const isWhole =
    span.start < 3 && /^[*_]*$/.test(text.slice(0, span.start)) && /^[*_.;]{0,3}$/.test(following(span, text));
  return isWhole || /^\$\s/.test(span.code) || SUCCESS.test(following(span, text));
}

function isSaidToRun(span: CodeSpan, text: string): boolean {
  const [before, after] = [text.slice(Math.max(0, span.start - 12), span.start), following(span, text)];
  const standsAlone = /(?:^|\brun|[:*+,-]|\band) ?$/i.test(before) && /^\.?(?:$| [-*+(—–])/.test(after);
  return (
    standsAlone || span.code.startsWith('$') || NEARLY_SUCCESS.test(after) || /^,? (?:and |&& |then )?`/.test(after)
  );
}

const following = ({ end }: CodeSpan, text: string): string => text.slice(end, end + 60);
