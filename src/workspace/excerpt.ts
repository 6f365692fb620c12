import { LineTail } from '../base/files/line-tail.ts';
import { clip, plainText } from '../base/text.ts';

// How test runners, compilers and linters mark a failure; then words that often do.
const SURE =
  /^\s*(not ok\b|[✖✗✘×✕●] |FAIL(ED|URE)?\b|--- FAIL|ERROR\b|E {3}|\d+\) \S|\d+:\d+ +error |Traceback|panic:|\w*(Error|Exception)\b[^:]{0,40}:|error(\[\w+\])?:)|AssertionError|panicked at|:\d+(:\d+)?:? (- )?error\b|\): error |\.\.\. (FAILED|FAIL|ERROR)$/;
const LIKELY = /\b(fail(s|ed|ing|ure)?|error|expected|assert\w*|cannot|not found)\b/i;
const PASSED =
  /^\s*(ok\b|[✓✔√] |PASS\b|--- PASS|# Subtest|=== RUN)|\bPASSED\b|\.\.\. ok$|\b0 (failed|errors?)\b|fail 0/;
const NOISE = /^\s*(at )?.*\(?node:(internal|async_hooks)|^\s*(duration_ms:|---$|\.\.\.$)/;

const LINES_AFTER = 12;
const LAST_LINES = 6;
const MAX_CHARACTERS = 2000;
const MAX_LINE = 200;

/** The runner's own failing lines, from anywhere in a log, and its last few. */
export function failingLines(log: string, lanePath: string): string {
  const [sure, likely] = [new Passages(SURE, LINES_AFTER), new Passages(LIKELY, 2)];
  const last: [number, string][] = [];
  let number = 0;
  for (const raw of linesOf(log)) {
    const line = clip(plainText(raw).replaceAll(`${lanePath}/`, '').trimEnd(), MAX_LINE);
    if (!line || NOISE.test(line)) continue;
    number += 1;
    for (const passages of [sure, likely]) passages.see(number, line, last.at(-1));
    if (last.push([number, line]) > LAST_LINES) last.shift();
  }
  const kept = [...new Map([...(sure.lines.length > 0 ? sure : likely).lines, ...last])].sort(([a], [b]) => a - b);
  return kept.map(([at, line], index) => (at - (kept[index - 1]?.[0] ?? 0) > 1 ? `…\n${line}` : line)).join('\n');
}

function* linesOf(log: string): Generator<string> {
  const tail = new LineTail(log, 0, 4 * MAX_LINE);
  yield* tail.read();
  yield tail.rest();
}

/** The lines that match, each with the line before (often its file or its assertion) and what follows it up to the next passing test. */
class Passages {
  readonly lines: [number, string][] = [];
  readonly #seen = new Set<string>();
  #characters = 0;
  #following = 0;

  constructor(
    readonly start: RegExp,
    readonly linesAfter: number,
  ) {}

  see(number: number, line: string, previous?: [number, string]): void {
    if (this.#characters > MAX_CHARACTERS) return;
    if (PASSED.test(line)) this.#following = 0;
    else if (this.start.test(line)) this.#begin(line, previous);
    if (this.#following <= 0) return;
    this.#following -= 1;
    this.#keep(number, line);
  }

  /** A message that is logged a thousand times must not crowd out the one that matters. */
  #begin(line: string, previous?: [number, string]): void {
    const shape = line.replace(/\d+/g, '#');
    if (this.#seen.has(shape)) return;
    this.#seen.add(shape);
    if (previous && this.#following === 0 && !PASSED.test(previous[1])) this.#keep(...previous);
    this.#following = this.linesAfter + 1;
  }

  #keep(number: number, line: string): void {
    this.#characters += line.length;
    this.lines.push([number, line]);
  }
}
