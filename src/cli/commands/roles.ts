import { EXIT, UsageError } from '../../base/errors.ts';
import { markdownLines } from '../../base/styled/markdown.ts';
import { capitalised, oneLine, plural } from '../../base/text.ts';
import { type Edge, edgesOf } from '../../config/relations.ts';
import { linksOf, PARTS, partOf, rolesIn, WORDS } from '../../config/role-map.ts';
import { fileOfRole, loadRoles } from '../../config/roles.ts';
import type { Role } from '../../config/types.ts';
import { openProject } from '../../engine/project.ts';
import { findRole } from '../../policy/lookup.ts';
import type { About, Command } from '../command.ts';
import { json, QUOTE_BAR } from '../print.ts';
import { drawGraph } from '../role-graph.ts';
import { type Labelled, labelled, wrapped } from '../wrapped.ts';

const WRITES: Record<Role['writes'], string> = {
  targets: "The card's targets, and tests.",
  tests: 'Tests.',
  docs: 'Documentation.',
  scratch: 'Anything, and none of it is kept.',
  nothing: 'Nothing.',
};

// The end of a long line that goes on in the next.
const HARD_WRAP = /(?<=.{60})\n {0,2}(?=[\p{L}"(]|`[^`])/gu;

export const about: About = {
  usage: '[role]',
  summary: 'List the roles, or explain one',
  flags: { '--graph': 'draw their relations', '--json': 'print JSON' },
  examples: ['roles', 'roles security', 'roles --graph'],
  page: 'roles.md',
};

export const run: Command = async ({ args: [typed], flags, io }) => {
  if (flags.graph && flags.json) throw new UsageError('--json has every relation already. Leave out --graph.');
  const { memoryDir } = await openProject(io.cwd);
  // No other file is read, since an error about a role's name in one of them sends the Human here.
  const roles = loadRoles(memoryDir);
  const chosen = typed === undefined ? undefined : roles.get(findRole({ config: { roles } }, typed));
  const edges = edgesOf(roles);
  const described = (role: Role) => publicRole(role, edges, fileOfRole(memoryDir, role.name));

  if (flags.json) io.out(json(chosen ? described(chosen) : { roles: [...roles.values()].map(described) }, 2));
  else if (flags.graph) io.out(drawGraph(roles, chosen?.name));
  else io.out(chosen ? explain(described(chosen)) : list(roles));
  return EXIT.done;
};

/** The JSON that scripts rely on. Fields may be added here, and never changed or taken away. */
function publicRole(role: Role, edges: Edge[], file: string) {
  const { name, title, version, when, mustProve, kinds, writes, contract } = role;
  const relations = edges.filter(({ from, to }) => from === name || to === name);
  return { name, title, version, part: partOf(role), when, mustProve, kinds, writes, relations, contract, file };
}

function list(roles: Map<string, Role>): string {
  const indent = Math.max(...[...roles.keys()].map(({ length }) => length)) + 2;
  const parts = Object.entries(PARTS).flatMap(([part, heading]) => {
    const rows = rolesIn(roles, part).map(({ name, when }): Labelled => [`  ${name}`.padEnd(indent), when]);
    return rows.length > 0 ? `${heading}\n${labelled(rows)}` : [];
  });
  const more = `${plural(roles.size, 'role')}. \`pitwall roles ROLE\` explains one, and --graph draws their relations.`;
  return [...parts, more].join('\n\n');
}

function explain(role: ReturnType<typeof publicRole>): string {
  const rows: Labelled[] = [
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

function relationRows(name: string, edges: Edge[]): Labelled[] {
  const rows = new Map<string, string[]>();
  for (const { from, type, to, blocking } of linksOf(edges)) {
    const label = capitalised(WORDS[type][from === name ? 0 : 1]);
    const how = type === 'evaluates' && !blocking ? ' (advisory)' : '';
    rows.set(label, [...(rows.get(label) ?? []), (from === name ? to : from) + how]);
  }
  return [...rows].map(([label, others]) => [label, others.join(', ')]);
}
