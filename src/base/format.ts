export const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const { s: SECOND, m: MINUTE, h: HOUR } = UNIT_MS;

export function formatDuration(ms: number): string {
  if (ms < 10 * SECOND) return `${(Math.max(0, ms) / SECOND).toFixed(1)} s`;
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)} s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min`;
  const minutes = Math.floor((ms % HOUR) / MINUTE);
  return `${Math.floor(ms / HOUR)} h${minutes ? ` ${minutes} min` : ''}`;
}

/** The local time of day, as 15:04; with the date if that is far from `now`. */
export function formatClock(at: number, now = at): string {
  const date = new Date(at);
  const day = Math.abs(at - now) < 18 * HOUR ? '' : ` on ${date.toDateString().slice(0, 10)}`;
  return date.toTimeString().slice(0, 5) + day;
}

export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  return tokens < 999_500 ? `${Math.round(tokens / 1000)}k` : `${(tokens / 1e6).toFixed(1)}M`;
}

export const formatCost = (dollars: number): string => `$${dollars.toFixed(2)}`;

export const shortHash = (hash: string): string => hash.slice(0, 7);
