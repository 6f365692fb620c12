import { Writable } from 'node:stream';
import type { WriteStream } from 'node:tty';
import stringWidth from '../../src/base/string-width.ts';
import { UNSURE } from '../../src/base/styled/width.ts';
import { oneLine } from '../../src/base/text.ts';

const PASTE = 2004;
// The alternate screen, bracketed paste, and mouse reports in their SGR form.
const MODES = [1049, PASTE, 1000, 1006];
// The cursor, and wrapping at the right edge.
const SUSPENDED = [25, 7];

const set = (modes: number[]) => modes.map((mode) => `\x1b[?${mode}h`).join('');
const reset = (modes: number[]) => modes.map((mode) => `\x1b[?${mode}l`).join('');

/**
 * The stream that Ink writes whole frames to. Only the rows that changed go on to the terminal: in their places, or,
 * if it `isLinear` for a screen reader, one after the other as a shell's output does.
 */
export class Display extends Writable {
  #frame: string[] = [];
  #shown: string[] = [];
  #title = '';
  #open = false;
  #isDue = false;

  constructor(
    readonly terminal: WriteStream,
    readonly isLinear: boolean,
  ) {
    super({ decodeStrings: false });
    terminal.on('resize', () => {
      this.emit('resize');
      this.redraw();
    });
  }

  // A terminal that does not know its size says zero.
  get columns(): number {
    return this.terminal.columns || 80;
  }

  get rows(): number {
    return this.terminal.rows || 24;
  }

  open(): void {
    this.#open = true;
    this.terminal.write(`\x1b[22;0t${this.isLinear ? set([PASTE]) : set(MODES) + reset(SUSPENDED)}`);
    this.setTitle(this.#title);
    this.redraw();
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    // After a resize, tmux would carry rows of the alternate screen over into the other.
    const screen = `\x1b[0m\x1b[H\x1b[J${set(SUSPENDED)}${reset(MODES.toReversed())}`;
    this.terminal.write(`${this.isLinear ? reset([PASTE]) : screen}\x1b]2;\x07\x1b[23;0t`);
  }

  /** Draws every row again. */
  redraw(): void {
    this.#shown = [];
    this.#drawSoon();
  }

  setTitle(title: string): void {
    this.#title = title;
    if (this.#open) this.terminal.write(`\x1b]2;${oneLine(title, 100)}\x07`);
  }

  override _write(frame: string, _encoding: string, done: () => void): void {
    if (frame) this.#frame = frame.split('\n');
    this.#drawSoon();
    done();
  }

  /** A box that measures itself may take a second frame in a microtask, and only the last is to be seen. */
  #drawSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() =>
      process.nextTick(() => {
        this.#isDue = false;
        if (this.#open && this.isLinear) this.#append();
        else if (this.#open) this.#draw();
      }),
    );
  }

  #append(): void {
    const heard = new Set(this.#shown);
    const news = this.#frame.map((line) => line.trim()).filter((line) => line && !heard.has(line));
    this.#shown = this.#frame.map((line) => line.trim());
    if (news.length > 0) this.terminal.write(`${news.join('\r\n')}\r\n`);
  }

  #draw(): void {
    const rows = Array.from({ length: this.rows }, (_, row) => this.#frame[row] ?? '');
    const changes = rows
      .map((text, row) => (text === this.#shown[row] ? '' : `\x1b[${row + 1}H\x1b[2K${pinned(text)}`))
      .join('');
    this.#shown = rows;
    if (changes) this.terminal.write(`${set([2026])}${changes}${reset([2026])}`);
  }
}

/** Terminals disagree on the width of emoji and of many scripts, so after them the cursor is put where it should be. */
function pinned(row: string): string {
  let [column, measured] = [1, 0];
  return row.replace(UNSURE, (stretch, start: number) => {
    column += stringWidth(row.slice(measured, start + stretch.length));
    measured = start + stretch.length;
    return `${stretch}\x1b[${column}G`;
  });
}
