import { cardHeadingOf } from '../memory/card-heading.ts';

/** A card's ID for a task that its source calls `own`: `T4` for "4", `T-OLD-UI` for "old-ui". */
export function idFrom(prefix: string, own: string, place: number): string {
  const words = own.toUpperCase().match(/[A-Z\d]+/g) ?? [];
  const id = `${prefix}${/^\d/.test(words[0] ?? '') ? '' : '-'}${words.join('-')}`;
  return isCardId(id) ? id : `${prefix}${place + 1}`;
}

/** It must leave room for a suffix and for its items' IDs, and not look like one of those. */
export const isCardId = (id: string): boolean =>
  /^[A-Za-z]\w{0,20}(?:-[A-Za-z\d]{1,20}){0,3}$/.test(id) &&
  id.split(/[-_]/).length <= 4 &&
  cardHeadingOf({ heading: { level: 2, title: `${id} — Title` } })?.id === id;

/** Each ID that is free stays as it is. The others get the first free one of `alternative`. */
export function freeIds(
  wanted: string[],
  used: string[],
  alternative: (id: string, round: number) => string,
): string[] {
  const taken = new Set(used.map((id) => id.toLowerCase()));
  const claim = (id: string) => !taken.has(id.toLowerCase()) && Boolean(taken.add(id.toLowerCase()));
  const isFree = wanted.map(claim);
  return wanted.map((id, place) => {
    if (isFree[place]) return id;
    let round = 1;
    while (!claim(alternative(id, round))) round++;
    return alternative(id, round);
  });
}

/** `S1b`, `S1c`, …; or `HARDENING-2` where a letter cannot follow. */
export const withSuffix = (id: string, round: number): string =>
  /\d$/.test(id) && round < 26 ? id + (round + 10).toString(36) : `${id}-${round + 1}`;
