/** Text within `limit`, keeping its start and its end, where a program says what it did and how it ended. */
export function excerpt(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const gap = `\n[… ${text.length - limit} characters left out …]\n`;
  const kept = Math.max(0, limit - gap.length);
  return wellFormed(text.slice(0, Math.ceil(kept / 3)) + gap + text.slice(text.length - Math.floor((kept * 2) / 3)));
}

/** Providers refuse a request that holds half of a surrogate pair. */
const wellFormed = (text: string): string => Buffer.from(text).toString();
