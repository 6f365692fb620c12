import { markdownLines } from '../../base/styled/markdown.ts';
import { capitalised, oneLine, plural } from '../../base/text.ts';
import { type Edge, type Link, orderedLinks, PARTS, roleEdges, rolesIn, WORDS } from '../../config/roles/relations.ts';
import type { Role } from '../../config/types.ts';
import type { RoleFacts } from '../looking.ts';
import { joinParagraphs, type LabelledRow, labelled, QUOTE_BAR, wrapped } from './layout.ts';

const WRITES: Record<Role['writes'], string> = {
  targets: "The card's targets, and tests.",
  tests: 'Tests.',
  docs: 'Documentation.',
  scratch: 'Anything, and none of it is kept.',
  nothing: 'Nothing.',
};

// The end of a long line that goes on in the next.
const HARD_WRAP = /(?<=.{60})\n {0,2}(?=[\p{L}"(]|`[^`])/gu;

export function rolesPage(roles: Map<string, Role>): string {
  const indent = Math.max(...[...roles.keys()].map(({ length }) => length)) + 2;
  const parts = Object.entries(PARTS).flatMap(([part, heading]) => {
    const rows = rolesIn(roles, part).map(({ name, when }): LabelledRow => [`  ${name}`.padEnd(indent), when]);
    return rows.length > 0 ? `${heading}\n${labelled(rows)}` : [];
  });
  const more = `${plural(roles.size, 'role')}. \`pitwall roles ROLE\` explains one, and --graph draws their relations.`;
  return [...parts, more].join('\n\n');
}

export function rolePage(role: RoleFacts): string {
  const rows: LabelledRow[] = [
    ['When', role.when],
    ['Must prove', role.mustProve],
    ['Writes', WRITES[role.writes]],
    ['Kinds of task', role.kinds.join(', ')],
    ...relationRows(role.name, role.relations),
  ];
  return [
    `${oneLine(role.title)}, version ${role.version}\n${labelled(rows.filter(([, text]) => text))}`,
    wrapped(markdownLines(role.contract.replace(HARD_WRAP, ' ')), QUOTE_BAR),
    role.file,
  ].join('\n\n');
}

function relationRows(name: string, edges: Edge[]): LabelledRow[] {
  const rows = new Map<string, string[]>();
  for (const { from, type, to, blocking } of orderedLinks(edges)) {
    const label = capitalised(WORDS[type][from === name ? 0 : 1]);
    const how = type === 'evaluates' && !blocking ? ' (advisory)' : '';
    rows.set(label, [...(rows.get(label) ?? []), (from === name ? to : from) + how]);
  }
  return [...rows].map(([label, others]) => [label, others.join(', ')]);
}

// The role graph in box-drawing characters. Whole, it is a tangle, so it is drawn around one role at a time.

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
  return joinParagraphs([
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
