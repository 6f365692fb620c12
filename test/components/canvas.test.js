import xterm from '@xterm/headless';
import { Chalk } from 'chalk';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import Canvas from '../../components/terminal/canvas.ts';
import Output from '../../node_modules/ink/build/output.js';

const SIZE = { width: 30, height: 4 };
const chalk = new Chalk({ level: 2 });
const { bold, dim, italic, underline, inverse, strikethrough, red, cyanBright, bgBlue } = chalk;
const STYLES = [bold, italic, underline, inverse, strikethrough, red, cyanBright, bgBlue, chalk.ansi256(208)];

const someOf = (styles) => fc.array(fc.constantFrom(...styles), { maxLength: 3 });
const painted = (text, styles) => styles.reduce((done, style) => style(done), text);
const lineOf = (words, styles) =>
  fc
    .tuple(
      fc.array(fc.tuple(fc.constantFrom(...words), someOf(styles)), { minLength: 1, maxLength: 4 }),
      someOf(styles),
    )
    .map(([spans, around]) => painted(spans.map((span) => painted(...span)).join(''), around));

/** Each cell as a terminal shows it. */
async function cellsOf(output) {
  const terminal = new xterm.Terminal({ cols: 80, rows: SIZE.height, convertEol: true, allowProposedApi: true });
  await new Promise((resolve) => terminal.write(output, resolve));
  return Array.from({ length: SIZE.height * SIZE.width }, (_, at) => {
    const cell = terminal.buffer.active.getLine(Math.floor(at / SIZE.width)).getCell(at % SIZE.width);
    return `${cell.getChars() || ' '} ${cell.fg} ${cell.bg}`;
  });
}

function drawn(Frame, writes) {
  const frame = new Frame(SIZE);
  for (const { x, y = 0, text, clip, styles = [] } of writes) {
    if (clip) frame.clip(clip);
    frame.write(x, y, text, { transformers: [(line) => painted(line, styles)] });
    if (clip) frame.unclip();
  }
  return cellsOf(frame.get().output);
}

test("texts that overlap and are clipped look as in Ink's own frame", async () => {
  const write = fc.record({
    x: fc.nat(10),
    y: fc.nat(3),
    text: fc.array(lineOf(['a', 'b c', '─✓'], STYLES), { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n')),
    clip: fc.constantFrom(undefined, { x1: 2, x2: 9 }, { y1: 1, y2: 3 }, { x1: 4, x2: 14, y1: 0, y2: 2 }),
    styles: someOf(STYLES),
  });
  const isAlike = fc.asyncProperty(fc.array(write, { maxLength: 5 }), async (writes) => {
    expect(await drawn(Canvas, writes)).toEqual(await drawn(Output, writes));
  });
  await fc.assert(isAlike, { seed: 1, numRuns: 60 });
});

// Ink's own frame loses bold after dim, so here the terminal is the judge.
test('a line keeps its styles, and what follows wide or joined characters stays in its column', async () => {
  const isAlike = fc.asyncProperty(lineOf(['日本', 'e\u0301', 'a'], [...STYLES, dim]), async (text) => {
    const writes = [
      { x: 1, text },
      { x: 25, text: '|' },
    ];
    expect(await drawn(Canvas, writes)).toEqual(await cellsOf(` ${text}\x1b[26G|`));
  });
  await fc.assert(isAlike, { seed: 1, numRuns: 60 });
});
