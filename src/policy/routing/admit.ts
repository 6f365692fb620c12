// Which roles a step under `auto` gets: triage names entries, the graph offers more, and only the legal are admitted.

import { DEFAULT_PROFILE } from '../../config/defaults.ts';
import { type Edge, roleEdges } from '../../config/roles/relations.ts';
import { canBeStage, leavesWork } from '../../config/roles/traits.ts';
import type { Config, Role } from '../../config/types.ts';
import type { Card } from '../../memory/plan.ts';
import type { Route } from '../state/routes.ts';

const MAX_ENTRIES = 4;
const MAX_OPTIONAL = 2;

export interface Admitted {
  roles: Role[];
  builder?: string;
  reasons: Route['reasons'];
}

/** Best first, each with whether it is worth its cost and why. */
export type Rank = (offered: Role[]) => { role: Role; worthIt: boolean; why: string }[];

export const kindsOf = ({ roles }: Config): string[] => [...new Set([...roles.values()].flatMap(({ kinds }) => kinds))];

export function admit(config: Config, card: Card, kind: string, named: string[], rank: Rank): Admitted {
  const route = new Admission(config, card);
  for (const name of named) if (!config.roles.has(name)) route.refuse(name, 'there is no such role');
  const entries = named.flatMap((name) => config.roles.get(name) ?? []);
  for (const { name } of entries.splice(MAX_ENTRIES)) route.refuse(name, `triage may name ${MAX_ENTRIES} roles`);
  const own = card.role && config.roles.get(card.role.name);
  if (own) route.take(own, 'the card names it');
  for (const role of entries.filter(({ kinds }) => kinds.includes(kind))) route.take(role, 'triage named it');
  const standard = config.profiles.get(DEFAULT_PROFILE) ?? [];
  const usual = standard.find(({ repairs }) => repairs)?.role;
  const builders = [...config.roles.values()].filter(({ writes }) => writes === 'targets');
  const fitness = ({ name, kinds, needsTargets }: Role) =>
    3 * Number(kinds.includes(kind)) + Number(name === usual) - Number(needsTargets);
  for (const role of builders.sort((a, b) => fitness(b) - fitness(a)))
    if (!route.builder) route.take(role, `it builds ${kind} tasks where triage names no builder`);

  const unrunnable = card.items.find(({ kind, commands }) => kind === 'objective' && commands.length === 0);
  const runsProduct = ({ proves }: Role) => proves.includes('objective');
  const tester = standard.flatMap(({ role }) => config.roles.get(role) ?? []).find(runsProduct);
  if (unrunnable && tester && !route.roles.some(runsProduct)) route.take(tester, `${unrunnable.id} is no command`);

  for (const role of entries.filter(({ name }) => !route.has(name))) {
    const offer = route.offers().get(role);
    if (offer) route.take(role, `triage named it, and ${offer}`);
    else route.refuse(role.name, `it is no entry for ${kind} tasks, and no role here calls for it`);
  }
  const offers = route.offers();
  let room = MAX_OPTIONAL;
  for (const { role, worthIt, why } of rank([...offers.keys()])) {
    const reason = `${offers.get(role)}; ${why}`;
    if (!worthIt || room === 0) route.refuse(role.name, worthIt ? `${reason}, but others ranked higher` : reason, true);
    else if (route.take(role, reason, true)) room -= 1;
  }
  return { roles: route.roles, builder: route.builder, reasons: [...route.reasons.values()] };
}

/** The roles of a route as it is put together, with why each is in or out. */
class Admission {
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
