import { formatClock, formatTokens } from '../../src/base/format.ts';
import { accent, bad, good, type Styled, spokenAs } from '../../src/base/styled/style.ts';
import type { Totals } from '../../src/metrics/totals.ts';
import type { Mark } from '../../src/store/selectors/steps.ts';
import { MARK } from './theme.ts';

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

export const lineCounts = (added: number, removed: number): Styled => [good(`+${added}`), ' ', bad(`−${removed}`)];

export const verdictText = ({ mark, word }: { mark: Mark; word: string }): Styled =>
  spokenAs(word, [MARK[mark], ' ', word]);
