// A comment or an annotation that turns a check off lets a gate pass on code that it would refuse.
import { listOf, oneLine } from '../base/text.ts';
import { ENDINGS, FORMS, type Form } from './suppression-forms.ts';

/** One for each rule that a directive names. With no `rule`, it turns off all that it can. */
interface Suppression {
  directive: string;
  rule: string;
}

const NOT_SOURCE = /\.(md|mdx|markdown|rst|adoc|txt|json|snap|lock|map)$|(^|\/)(README|CHANGELOG|CHANGES|NEWS)$/i;
const MOST_READ = 600;

/** Why a reviewer must answer for the file, if it now turns off more than it did. Places in the file do not count. */
export function whySuppressed(path: string, before: string, after: string): string | undefined {
  const now = NOT_SOURCE.test(path) ? [] : suppressionsIn(after);
  if (now.length === 0) return undefined;
  const earlier = suppressionsIn(before);
  const added = new Set(beyond(earlier, now).map(({ directive, rule }) => oneLine(`${directive} ${rule}`, 60)));
  if (added.size > 0) return `a check is newly turned off (${listOf([...added], 3)})`;
  const lostEndings = endingsIn(before) - endingsIn(after);
  const lostStarts = earlier.length - now.length;
  return lostEndings > lostStarts && lostEndings > 0
    ? 'a check that was turned off is no longer turned on again'
    : undefined;
}

/** Each earlier one answers for one that is the same or, failing that, for any that are narrower. */
function beyond(earlier: Suppression[], now: Suppression[]): Suppression[] {
  const left = new Map<string, number>();
  const keyOf = (directive: string, rule: string) => `${directive}\n${rule}`;
  const count = (key: string, by: number) => left.set(key, (left.get(key) ?? 0) + by).get(key) ?? 0;
  for (const { directive, rule } of earlier) count(keyOf(directive, rule), 1);
  return now
    .filter(({ directive, rule }) => count(keyOf(directive, rule), -1) < 0)
    .filter(({ directive, rule }) => rule === '' || count(keyOf(directive, ''), -1) < 0);
}

function suppressionsIn(text: string): Suppression[] {
  const found: Suppression[] = [];
  for (const { pattern, takes, widensAlone, isCode } of FORMS) {
    const matches = [...text.matchAll(pattern)];
    for (const [at, { 0: whole, 1: name = '', index }] of matches.entries()) {
      const near = text.slice(Math.max(0, index - 120), index);
      const lead = near.slice(near.lastIndexOf('\n') + 1);
      if (lead.endsWith('`') || (isCode && /^\s*(?:\/[/*]|\*|# )/.test(lead))) continue;
      const directive = widensAlone && lead.trim() === '' ? `${name} on a line of its own` : name;
      const end = index + whole.length;
      const rest = text.slice(end, Math.min(end + MOST_READ, matches[at + 1]?.index ?? text.length));
      for (const rule of rulesIn(rest, takes)) found.push({ directive, rule });
    }
  }
  return found;
}

/** Without the reason that may follow them, which can change freely. */
function rulesIn(rest: string, takes: Form['takes']): string[] {
  const list =
    takes === 'brackets'
      ? /^\([^)]*/.exec(rest)?.[0].replace(/\b(?:reason|justification) ?=[\s\S]*/i, '')
      : takes && rest.split(/[\r\n#]|\*\/|\/\/|-->|\]| [-—]+ |(?<=\w): /, 1)[0];
  return list?.match(/[\w@*](?:[\w@*/.=-]|::)*/g) ?? [''];
}

const endingsIn = (text: string): number => text.match(ENDINGS)?.length ?? 0;
