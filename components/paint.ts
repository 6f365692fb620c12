import { Chalk, type ChalkInstance } from 'chalk';
import { type Style, spansOf, type Text } from '../src/base/styled/style.ts';

// The terminal's own sixteen colours, so that its theme, light or dark, decides how they look.
const chalk = new Chalk({ level: 1 });

type Palette = Partial<Record<Style, ChalkInstance>>;

const WEIGHTS: Palette = { bold: chalk.bold, dim: chalk.dim, italic: chalk.italic, inverse: chalk.inverse };

const COLOURS: Palette = {
  ...WEIGHTS,
  accent: chalk.cyan,
  good: chalk.green,
  bad: chalk.red,
  warn: chalk.yellow,
  special: chalk.magenta,
};

export function paint(text: Text): string {
  const palette = process.env.NO_COLOR ? WEIGHTS : COLOURS;
  return spansOf(text)
    .map(({ text, styles }) => reconciled(styles).reduceRight((inner, style) => palette[style]?.(inner) ?? inner, text))
    .join('');
}

/** Terminals disagree on text that is both bold and dim, and a colour within dim text is meant to stand out. */
function reconciled(styles: readonly Style[]): readonly Style[] {
  const dim = styles.lastIndexOf('dim');
  if (dim < 0) return styles;
  const loses = styles.slice(dim).some((style) => !(style in WEIGHTS)) ? 'dim' : 'bold';
  return styles.filter((style) => style !== loses);
}
