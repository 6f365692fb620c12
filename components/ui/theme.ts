import chalk from 'chalk';
import { accent, bad, good, type Style, type Styled, spansOf, spokenAs, styled } from '../../src/base/styled/style.ts';
import { formatClock, formatTokens } from '../../src/base/text.ts';
import type { Totals } from '../../src/metrics/totals.ts';
import { isGreen } from '../../src/policy/gates/results.ts';
import type { GateResult } from '../../src/policy/state/results.ts';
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

export const tokenCount = ({ tokens }: Totals): string =>
  tokens === undefined ? 'tokens unknown' : `${formatTokens(tokens)} tokens`;

/** 0:42 or 1:05:09. */
export function elapsed(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const two = (value: number) => String(Math.floor(value) % 60).padStart(2, '0');
  const start = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${start}:${two(seconds)}`;
}

/** A screen reader is spared it. */
export const stopwatch = (ms: number): Styled => spokenAs('', accent(elapsed(ms)));

/** The time of day, with the date once that is another. */
export function when(at: number, now: number): string {
  const day = (time: number) => new Date(time).toDateString();
  return day(at) === day(now) ? formatClock(at) : `${day(at).slice(4, 10)} ${formatClock(at)}`;
}

export const gateMark = (gate: GateResult): Styled => (isGreen(gate) ? MARK.passed : MARK.failed);

export const lineCounts = (added: number, removed: number): Styled => [good(`+${added}`), ' ', bad(`−${removed}`)];

export const verdictText = ({ mark, word }: { mark: Mark; word: string }): Styled =>
  spokenAs(word, [MARK[mark], ' ', word]);
