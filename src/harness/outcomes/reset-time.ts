import { UNIT_MS } from '../../base/text.ts';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

const LEAD = /(?:try again|retry|resets?|available again)/.source;
const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|[smhd])[a-z]*/gi;
const WAIT = new RegExp(`(?:${LEAD} (?:in|after) ~?|retryDelay\\W+)((?:${AMOUNT.source}(?:,? (?:and )?)?)+)`, 'i');
const CLOCK = new RegExp(
  `${LEAD} (?:at |on )?(?:(?<month>${MONTHS.join('|')})[a-z]* (?<day>\\d+)[a-z]*,? (?:(?<year>\\d{4}),? )?(?:at )?)?` +
    '(?<hour>\\d\\d?)(?::(?<minute>\\d\\d))?\\s?(?<half>[ap])m',
  'i',
);

/** When a limit ends, if its message says: as an instant, a wait ("in 2h 5m") or a time of day ("at 3:05 PM"). */
export function resetTimeIn(text: string, now: number): number | undefined {
  const seconds = text.match(/(?:resets?_?at\W+|limit reached\|)(\d{10})\b/i)?.[1];
  if (seconds) return Number(seconds) * 1000;
  const stamp = text.match(/(\d{4}-\d\d-\d\d)(?:T| at | )(\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(?:Z| UTC)/);
  const instant = stamp ? Date.parse(`${stamp[1]}T${stamp[2]}Z`) : 0;
  if (instant > now) return instant;
  const wait = text.match(WAIT)?.[1];
  if (wait) return now + Math.round(waitInMs(wait));
  const waitMs = text.match(/retry-after-ms=(\d+)/)?.[1];
  if (waitMs) return now + Number(waitMs);
  const clock = text.match(CLOCK)?.groups;
  return clock && nextTimeOn(clock, now);
}

function waitInMs(wait: string): number {
  const parts = [...wait.toLowerCase().matchAll(AMOUNT)];
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS], 0);
}

/** A harness words the time in this machine's zone. */
function nextTimeOn(
  { month, day, year, hour, minute = '0', half }: Record<string, string | undefined>,
  now: number,
): number {
  const at = new Date(now);
  if (month) at.setFullYear(Number(year ?? at.getFullYear()), MONTHS.indexOf(month.toLowerCase()), Number(day));
  at.setHours((Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0), Number(minute), 0, 0);
  // Seconds are not shown, so the present minute has not passed.
  if (!month && at.getTime() + UNIT_MS.m < now) at.setDate(at.getDate() + 1);
  if (month && !year && at.getTime() + 30 * UNIT_MS.d < now) at.setFullYear(at.getFullYear() + 1);
  return at.getTime();
}
