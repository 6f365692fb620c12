import { formatClock, formatTokens } from '../../base/format.ts';
import { bad, good, type Text } from '../../base/styled/style.ts';
import type { Totals } from '../../metrics/totals.ts';

export const tokensOf = ({ tokens }: Totals): string =>
  tokens === undefined ? 'tokens unknown' : `${formatTokens(tokens)} tokens`;

/** 0:42 or 1:05:09. */
export function stopwatch(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const two = (value: number) => String(Math.floor(value) % 60).padStart(2, '0');
  const start = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${start}:${two(seconds)}`;
}

/** The time of day, with the date once that is another. */
export function when(at: number, now: number): string {
  const day = (time: number) => new Date(time).toDateString();
  return day(at) === day(now) ? formatClock(at) : `${day(at).slice(4, 10)} ${formatClock(at)}`;
}

export const changeOf = (added: number, removed: number): Text => [good(`+${added}`), ' ', bad(`−${removed}`)];
