// The role graph: what roles declare about each other, what makes a declaration wrong, and how people are shown it.
import { suggest } from '../../base/nearest.ts';
import type { YamlPath } from '../../base/yaml/read.ts';
import { mapping, named, oneOf, oneOrMany, text } from '../schema/values.ts';
import type { Relation, RelationType, Role } from '../types.ts';
import { canBeStage, leavesWork } from './traits.ts';

/** A relation between two roles that exist. */
export interface Edge extends Relation {
  from: string;
}

/** Names that stand for many roles, so that a new role is covered with no edit to another's file. */
const GROUPS = new Map<string, (role: Role) => boolean>([
  ['builders', ({ writes }) => writes === 'targets'],
  ['writers', leavesWork],
]);

const NEEDS: Partial<Record<RelationType, [fits: (role: Role) => boolean, what: string]>> = {
  evaluates: [({ judges }) => judges, 'judge'],
  constrains: [({ output }) => output === 'brief', 'have "output: brief"'],
  supports: [({ output }) => output === 'report', 'have "output: report"'],
};

const targets = oneOrMany(text("a role's name")).optional();

export const relationsSchema = mapping({
  triggers: targets,
  may_trigger: targets,
  evaluates: named(oneOf('blocking', 'advisory')).optional(),
  constrains: targets,
  supports: targets,
  complements: targets,
  augments: targets,
}).transform(({ evaluates = {}, ...others }): Relation[] => [
  ...Object.entries(others).flatMap(([type, names = []]) =>
    names.map((to) => ({ type: type as RelationType, to, blocking: type === 'triggers' || type === 'constrains' })),
  ),
  ...Object.entries(evaluates).map(([to, how]) => ({ type: 'evaluates' as const, to, blocking: how === 'blocking' })),
]);

export const mayDeclare = (role: Role, { type }: Relation): boolean => NEEDS[type]?.[0](role) ?? true;

export const roleEdges = (roles: Map<string, Role>, only?: RelationType): Edge[] =>
  [...roles.values()].flatMap((role) =>
    role.relations.filter(({ type }) => !only || type === only).flatMap((relation) => edgesFrom(roles, role, relation)),
  );

function edgesFrom(roles: Map<string, Role>, { name }: Role, { to, ...relation }: Relation): Edge[] {
  const wanted = to.toLowerCase();
  const isMeant = GROUPS.get(wanted) ?? ((role: Role) => role.name === wanted);
  return [...roles.values()]
    .filter((role) => role.name !== name && isMeant(role))
    .map((role) => ({ from: name, to: role.name, ...relation }));
}

/** The role that a blocking relation puts first, and the one that must wait for it. */
export const orderOf = ({ from, type, to }: Edge): [string, string] => (type === 'evaluates' ? [to, from] : [from, to]);

/** `isOwn` tells the project's roles, in whose files a fault is best shown. */
export function graphFault(roles: Map<string, Role>, isOwn: (role: string) => boolean) {
  for (const role of roles.values()) {
    for (const relation of role.relations) {
      const cause = relationFault(roles, role, relation, isOwn(role.name));
      if (cause) return { role: role.name, path: relationPath(role, relation), cause };
    }
  }
  const cycle = cycleIn(roleEdges(roles).filter(({ blocking }) => blocking));
  const blamed = cycle?.find(({ from }) => isOwn(from)) ?? cycle?.[0];
  if (!cycle || !blamed) return undefined;
  const told = cycle.map(({ from, type, to }) => `${from} ${type} ${to}`).join(', ');
  const cause = `These blocking relations go in a circle, so no role could go first: ${told}. Remove one.`;
  return { role: blamed.from, path: ['relations', blamed.type], cause };
}

function relationFault(roles: Map<string, Role>, role: Role, relation: Relation, isOwn: boolean): string | undefined {
  const { type, to, blocking } = relation;
  const target = roles.get(to.toLowerCase());
  if (!target && !GROUPS.has(to.toLowerCase()))
    return `There is no role "${to}". ${suggest(to, [...roles.keys(), ...GROUPS.keys()])}`;
  if (target === role) return `${role.name} cannot have a relation to itself. Remove it.`;
  if (!mayDeclare(role, relation)) return `A role that ${type} another must ${NEEDS[type]?.[1]}.`;
  if (type === 'evaluates' && !blocking && leavesWork(role)) return 'A role whose verdict is advisory may not write.';
  if (type === 'evaluates' && isOwn && target && !leavesWork(target))
    return `${target.name} changes nothing, so there is nothing of its to evaluate.`;
  return undefined;
}

function relationPath({ relations }: Role, relation: Relation): YamlPath {
  const { type, to } = relation;
  const index = relations.filter((each) => each.type === type).indexOf(relation);
  return ['relations', type, type === 'evaluates' ? to : index];
}

function cycleIn(edges: Edge[]): Edge[] | undefined {
  const cleared = new Set<string>();
  const search = (role: string, way: Edge[]): Edge[] | undefined => {
    const start = way.findIndex((edge) => orderOf(edge)[0] === role);
    if (start !== -1) return way.slice(start);
    for (const edge of cleared.has(role) ? [] : edges.filter((each) => orderOf(each)[0] === role)) {
      const cycle = search(orderOf(edge)[1], [...way, edge]);
      if (cycle) return cycle;
    }
    cleared.add(role);
    return undefined;
  };
  return edges.reduce<Edge[] | undefined>((found, edge) => found ?? search(orderOf(edge)[0], []), undefined);
}

/** What a role is to a step, in the order of the work. */
export const PARTS = {
  brief: 'Set the requirements',
  adviser: 'Find out and advise',
  builder: 'Build',
  helper: 'Write beside the builder',
  judge: 'Judge',
  staff: 'Run the loop',
} as const;
export type RolePart = keyof typeof PARTS;

export function rolePart(role: Role): RolePart {
  if (!canBeStage(role)) return 'staff';
  if (role.writes === 'targets') return 'builder';
  if (role.judges) return 'judge';
  return role.output === 'brief' ? 'brief' : role.output === 'report' ? 'adviser' : 'helper';
}

export const rolesIn = (roles: Map<string, Role>, part: string): Role[] =>
  [...roles.values()].filter((role) => rolePart(role) === part);

/** As said of the role that declares it, and of the other. */
export const WORDS: Record<RelationType, [active: string, passive: string]> = {
  constrains: ['constrains', 'constrained by'],
  supports: ['supports', 'supported by'],
  augments: ['augments', 'augmented by'],
  complements: ['complements', 'complements'],
  evaluates: ['evaluates', 'evaluated by'],
  triggers: ['triggers', 'triggered by'],
  may_trigger: ['may trigger', 'may be triggered by'],
};

/** A relation read in the order of the work: `first`, `words`, `second`. */
export interface Link extends Edge {
  first: string;
  words: string;
  second: string;
}

const TYPES = Object.keys(WORDS);

export const orderedLinks = (edges: Edge[]): Link[] =>
  edges
    .map((edge) => {
      const [first, second] = orderOf(edge);
      return { ...edge, first, second, words: WORDS[edge.type][first === edge.from ? 0 : 1] };
    })
    .sort((a, b) => TYPES.indexOf(a.type) - TYPES.indexOf(b.type) || Number(b.blocking) - Number(a.blocking));
