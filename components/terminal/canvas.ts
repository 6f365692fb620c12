// The build gives this to Ink in place of its own `Output`, which makes several objects for each cell of each frame:
// two thirds of the time from a key to the screen.
import { graphemesOf, widthOf } from '../../src/base/styled/width.ts';

type Clip = Partial<Record<'x1' | 'x2' | 'y1' | 'y2', number>>;
type Transformer = (line: string, index: number) => string;

const ESC = '\x1b';
const STYLE_CODE = new RegExp(`${ESC}\\[([\\d;]+)m`);
const RESET = `${ESC}[0m`;

/** One frame. A cell's look is the codes that are in force there. */
export default class Canvas {
  readonly #width: number;
  readonly #rows: { glyphs: string[]; looks: string[] }[];
  readonly #clips: Clip[] = [];

  constructor({ width, height }: { width: number; height: number }) {
    this.#width = width;
    this.#rows = Array.from({ length: height }, () => ({
      glyphs: new Array<string>(width).fill(' '),
      looks: new Array<string>(width).fill(''),
    }));
  }

  clip(clip: Clip): void {
    this.#clips.push(clip);
  }

  unclip(): void {
    this.#clips.pop();
  }

  write(x: number, y: number, text: string, { transformers }: { transformers: Transformer[] }): void {
    if (!text) return;
    const { x1 = 0, x2 = this.#width, y1 = 0, y2 = this.#rows.length } = this.#clips.at(-1) ?? {};
    for (const [index, line] of text.split('\n').entries()) {
      const row = y + index >= y1 && y + index < y2 && this.#rows[y + index];
      if (!row) continue;
      // Texts and codes, in turn.
      const parts = transformers.reduce((done, transform) => transform(done, index), line).split(STYLE_CODE);
      let [column, look] = [x, ''];
      for (const [at, part] of parts.entries()) {
        if (at % 2) look = lookAfter(look, part);
        else
          for (const glyph of graphemesOf(part)) {
            const [start, end] = [column, column + Math.max(1, widthOf(glyph))];
            for (; column < end; column++) {
              if (start < x1 || start < 0 || end > x2 || end > this.#width) continue;
              row.glyphs[column] = column === start ? glyph : '';
              row.looks[column] = look;
            }
          }
      }
    }
  }

  get(): { output: string; height: number } {
    const lines = this.#rows.map(({ glyphs, looks }) => {
      let line = '';
      for (let start = 0, end = 1; start < glyphs.length; end++) {
        if (looks[end] === looks[start]) continue;
        line += looks[start] + glyphs.slice(start, end).join('') + (looks[start] && RESET);
        start = end;
      }
      return line.trimEnd();
    });
    return { output: lines.join('\n'), height: lines.length };
  }
}

/** The code that ends a style. Bold and dim end together. */
function enderOf(code: string): string {
  if (/^(3\d|9\d)\b/.test(code)) return '39';
  if (/^(4\d|10\d)\b/.test(code)) return '49';
  return code === '1' ? '22' : code.padStart(2, '2');
}

const LOOKS = new Map<string, string>();

/** Each code sets or ends one style, as chalk writes them. */
function lookAfter(look: string, code: string): string {
  const known = LOOKS.get(look + code);
  if (known !== undefined) return known;
  const ender = enderOf(code);
  // A colour replaces the one before it, while dim may join bold.
  const isReplaced = (each: string) => each === code || (enderOf(each) === ender && code !== '1' && code !== '2');
  const kept = (look.match(/[\d;]+/g) ?? []).filter((each) => !isReplaced(each));
  const codes = code === '0' ? [] : code === ender ? kept : [...kept, code];
  const after = codes.map((each) => `${ESC}[${each}m`).join('');
  LOOKS.set(look + code, after);
  return after;
}
