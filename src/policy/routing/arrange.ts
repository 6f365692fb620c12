// Turns the admitted roles into the stages of an ordinary profile, by their relations.
import { type Edge, orderOf, roleEdges } from '../../config/roles/relations.ts';
import { leavesWork, mayRunTogether } from '../../config/roles/traits.ts';
import type { Config, RelationType, Role, Stage } from '../../config/types.ts';
import type { Admitted } from './admit.ts';

const PHASE = { reports: 0, briefs: 1, prepares: 2, builds: 3, judges: 4, advises: 5 };

export function arrange(config: Config, { roles, builder }: Admitted): Stage[] {
  const names = roles.map(({ name }) => name);
  const edges = roleEdges(config.roles).filter(({ from, to }) => names.includes(from) && names.includes(to));
  const of = (type: RelationType) => edges.filter((edge) => edge.type === type);
  const isNeeded = (name: string) =>
    name === builder || edges.some(({ from, type, blocking }) => from === name && blocking && type !== 'triggers');
  const isLens = ({ name }: Role) => !isNeeded(name) && of('augments').some(({ from }) => from === name);
  const isAdvisory = ({ name }: Role) => {
    const own = of('evaluates').filter(({ from }) => from === name);
    return own.length > 0 && !own.some(({ blocking }) => blocking);
  };
  const phaseOf = (role: Role) => {
    if (role.name === builder) return PHASE.builds;
    if (role.judges) return isAdvisory(role) ? PHASE.advises : PHASE.judges;
    if (leavesWork(role)) return PHASE.prepares;
    return role.output === 'brief' ? PHASE.briefs : PHASE.reports;
  };
  const played = roles.filter((role) => !isLens(role)).sort((a, b) => phaseOf(a) - phaseOf(b));

  return inGroups(played, edges, phaseOf).flatMap((group) =>
    group.map((role, at): Stage => {
      const { name } = role;
      const judged = of('evaluates')
        .filter(({ from }) => from === name)
        .map(({ to }) => to);
      const lenses = of('augments')
        .filter(({ to }) => to === name)
        .map(({ from }) => from);
      // A change request goes to the builder, unless the judge looks only at another writer's work.
      const author = judged.some((other) => other === builder) ? builder : (judged[0] ?? builder);
      return {
        role: name,
        repairs: name === builder,
        note: true,
        beside: at > 0 || undefined,
        advisory: isAdvisory(role) || undefined,
        with: lenses.length > 0 ? lenses : undefined,
        revise: role.judges && name !== builder ? author : undefined,
        block: of('constrains').find(({ to }) => to === name)?.from,
      };
    }),
  );
}

/** In order of phase and of blocking relations. Roles that complement each other share a group where they can. */
function inGroups(roles: Role[], edges: Edge[], phaseOf: (role: Role) => number): Role[][] {
  const groups: Role[][] = [];
  const orders = edges.filter(({ blocking }) => blocking).map(orderOf);
  for (let left = roles; left[0]; ) {
    const isReady = (role: Role) =>
      !left.some(
        (other) => phaseOf(other) <= phaseOf(role) && orders.some(([a, b]) => a === other.name && b === role.name),
      );
    const ready = left.filter(isReady);
    const group = ready.slice(0, 1);
    for (const role of ready.slice(1)) {
      if (group.some((member) => complement(edges, member, role)) && mayRunTogether([...group, role])) group.push(role);
    }
    groups.push(group);
    left = left.filter((role) => !group.includes(role));
  }
  return groups;
}

const complement = (edges: Edge[], ...pair: Role[]): boolean =>
  edges.some(({ from, type, to }) => type === 'complements' && pair.every(({ name }) => name === from || name === to));
