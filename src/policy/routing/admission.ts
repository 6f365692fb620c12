import { type Edge, roleEdges } from '../../config/roles/relations.ts';
import { canBeStage, leavesWork } from '../../config/roles/traits.ts';
import type { Config, Role } from '../../config/types.ts';
import type { Card } from '../../memory/plan.ts';
import type { Route } from '../state/routes.ts';

/** The roles of a route as it is put together, with why each is in or out. */
export class Admission {
  readonly roles: Role[] = [];
  readonly reasons = new Map<string, Route['reasons'][number]>();
  builder?: string;
  readonly #edges: Edge[];

  constructor(
    readonly config: Config,
    readonly card: Card,
  ) {
    this.#edges = roleEdges(config.roles);
  }

  has = (name: string): boolean => this.roles.some((role) => role.name === name);

  /** With all that it cannot go without. Gives whether it was newly admitted. */
  take(role: Role, why: string, optional = false): boolean {
    const { name } = role;
    const refusal = this.has(name) ? undefined : this.#whyNotAllowed(role);
    if (refusal) this.refuse(name, `${why}, but ${refusal}`);
    if (refusal || this.has(name)) return false;
    this.roles.push(role);
    this.reasons.set(name, { role: name, admitted: true, optional, why });
    if (this.#builds(role)) this.builder = name;
    for (const edge of this.#edges.filter(({ blocking }) => blocking)) {
      const [caller, called] = edge.type === 'triggers' ? [edge.from, edge.to] : [edge.to, edge.from];
      const needed = caller === name && edge.type !== 'constrains' ? this.config.roles.get(called) : undefined;
      if (needed) this.take(needed, tell(edge));
    }
    return true;
  }

  /** The first reason stands, unless the role is admitted after all. */
  refuse(role: string, why: string, optional = false): void {
    if (!this.reasons.has(role)) this.reasons.set(role, { role, admitted: false, optional, why });
  }

  /** The roles that could be added, each with the relation that offers it. */
  offers(): Map<Role, string> {
    const offers = this.#edges.flatMap((edge) => {
      const { from, type, to } = edge;
      const forward = this.has(from) && (type === 'may_trigger' || type === 'complements');
      const backward = this.has(to) && type !== 'may_trigger' && type !== 'triggers';
      if (!forward && !backward) return [];
      const role = this.config.roles.get(forward ? to : from);
      return role && !this.has(role.name) && !this.#whyNotAllowed(role) ? [[role, tell(edge)] as const] : [];
    });
    return new Map(offers);
  }

  #builds = (role: Role): boolean =>
    role.writes === 'targets' || (role.name === this.card.role?.name && leavesWork(role));

  #whyNotAllowed(role: Role): string | undefined {
    if (!canBeStage(role)) return 'it gives no verdict';
    if (this.builder && this.#builds(role)) return `one role builds a step, and that is ${this.builder}`;
    return role.needsTargets && !role.judges && this.card.targets.length === 0 ? 'it needs Target files' : undefined;
  }
}

const tell = ({ from, type, to }: Edge): string => `${from} ${type.replace('_', ' ')} ${to}`;
