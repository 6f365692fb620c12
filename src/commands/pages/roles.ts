import { markdownLines } from '../../base/styled/markdown.ts';
import { capitalised, oneLine, plural } from '../../base/text.ts';
import { type Edge, orderedLinks, PARTS, rolesIn, WORDS } from '../../config/roles/relations.ts';
import type { Role } from '../../config/types.ts';
import type { RoleFacts } from '../looking.ts';
import { type LabelledRow, labelled, QUOTE_BAR, wrapped } from './layout.ts';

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
