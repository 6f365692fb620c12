import chalk from 'chalk';
import { type Style, type Styled, spansOf, spokenAs, styled } from '../../src/base/styled/style.ts';
import type { Mark } from '../../src/store/selectors/steps.ts';

// Ink paints with this chalk too. These are the terminal's own sixteen colours, so its theme decides how they look.
chalk.level = 1;

const COLORS = { accent: 'cyan', good: 'green', bad: 'red', warn: 'yellow', special: 'magenta' } as const;

export type Tone = keyof typeof COLORS;

const isTone = (style: Style): style is Tone => style in COLORS;

/** For Ink's `color` and `borderColor`. */
export const colorOf = (tone?: Tone) => (tone && !process.env.NO_COLOR ? COLORS[tone] : undefined);

/** Each has its own shape and its own word, so that none depends on its colour or on being seen. */
export const MARK: Record<Mark, Styled> = {
  passed: spokenAs('done:', styled('good', '✓')),
  failed: spokenAs('failed:', styled('bad', '✗')),
  sentBack: spokenAs('sent back:', styled('warn', '←')),
  live: spokenAs('live:', styled('accent', '●')),
  held: spokenAs('held:', styled('accent', '◐')),
  waiting: spokenAs('needs you:', styled('bold', styled('warn', '!'))),
  todo: spokenAs('to do:', styled('dim', '○')),
  skipped: spokenAs('skipped:', styled('dim', '–')),
  parked: spokenAs('parked:', styled('dim', '‖')),
};

export const paint = (text: Styled): string =>
  spansOf(text)
    .map(({ text, styles }) => reconciled(styles).reduceRight(apply, text))
    .join('');

function apply(text: string, style: Style): string {
  const name = isTone(style) ? colorOf(style) : style;
  return name ? chalk[name](text) : text;
}

/** Terminals disagree on text that is both bold and dim, and a colour within dim text is meant to stand out. */
function reconciled(styles: readonly Style[]): readonly Style[] {
  const dim = styles.lastIndexOf('dim');
  if (dim < 0) return styles;
  const loses = styles.slice(dim).some(isTone) ? 'dim' : 'bold';
  return styles.filter((style) => style !== loses);
}
