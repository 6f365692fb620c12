import { Chalk, type ChalkInstance } from 'chalk';
import { type Style, spansOf, type Text } from '../src/store/text/style.ts';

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
    .map(({ text, styles }) => oneWeight(styles).reduceRight((inner, style) => palette[style]?.(inner) ?? inner, text))
    .join('');
}

/** Terminals disagree on text that is both bold and dim. */
const oneWeight = (styles: readonly Style[]) =>
  styles.includes('dim') ? styles.filter((style) => style !== 'bold') : styles;
