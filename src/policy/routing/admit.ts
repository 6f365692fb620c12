// Which roles a step under `auto` gets: triage names entries, the graph offers more, and only the legal are admitted.
import { DEFAULT_PROFILE } from '../../config/defaults.ts';
import type { Config, Role } from '../../config/types.ts';
import type { Card } from '../../memory/plan.ts';
import type { Route } from '../state/routes.ts';
import { Admission } from './admission.ts';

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
