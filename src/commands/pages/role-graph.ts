// The role graph in box-drawing characters. Whole, it is a tangle, so it is drawn around one role at a time.

import { type Link, orderedLinks, roleEdges, rolesIn } from '../../config/roles/relations.ts';
import type { Role } from '../../config/types.ts';
import { paragraphs } from './layout.ts';

const LEGEND = 'Read from left to right.  ━ blocking  ─ optional or advisory';

/** Around the role that is named, or else around each builder, with every other relation below. */
export function drawGraph(roles: Map<string, Role>, only?: string): string {
  const links = orderedLinks(roleEdges(roles));
  const centres = only ? [only] : rolesIn(roles, 'builder').map(({ name }) => name);
  const widths = {
    name: longest([...roles.keys()]),
    before: lineWidth(links.filter(({ second }) => centres.includes(second))),
    centre: longest(centres),
    after: lineWidth(links),
  };
  const others = only ? [] : links.filter(({ from, to }) => !centres.includes(from) && !centres.includes(to));
  return paragraphs([
    LEGEND,
    ...centres.map((centre) => around(centre, links, widths)),
    others.map((link) => `${link.first.padStart(widths.name)} ${lineOf(link, widths.after)} ${link.second}`).join('\n'),
  ]);
}

function around(centre: string, links: Link[], widths: Record<'name' | 'before' | 'centre' | 'after', number>): string {
  const before = links.filter(({ second }) => second === centre);
  const after = links.filter(({ first }) => first === centre);
  const rows = Array.from({ length: Math.max(1, before.length, after.length) }, (_, at) => {
    const [left, right] = [before[at], after[at]];
    const middle = at === 0 ? ` ${centre} `.padEnd(widths.centre + 2, right ? '─' : ' ') : '';
    return [
      left
        ? `${left.first.padStart(widths.name)} ${lineOf(left, widths.before)}${joint(at, before, '┤┘')}`
        : ' '.repeat(widths.name + widths.before + 2),
      middle.padEnd(widths.centre + 2),
      right ? `${joint(at, after, '├└')}${lineOf(right, widths.after)} ${right.second}` : '',
    ].join('');
  });
  return rows.map((row) => row.trimEnd()).join('\n');
}

function lineOf({ words, blocking }: Link, width: number): string {
  const stroke = blocking ? '━' : '─';
  return `${stroke} ${words} `.padEnd(width, stroke);
}

function joint(at: number, { length }: Link[], [middle, last]: string): string | undefined {
  if (at === 0) return length === 1 ? '─' : '┬';
  return at === length - 1 ? last : middle;
}

const lineWidth = (links: Link[]): number => longest(links.map(({ words }) => `─ ${words} ─`));

const longest = (names: string[]): number => Math.max(0, ...names.map(({ length }) => length));
