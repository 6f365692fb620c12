// How a job bends a role to its purpose, and the card that stands for an errand.
import { digestOf } from '../base/digest.ts';
import { oneLine } from '../base/text.ts';
import { leavesWork } from '../config/traits.ts';
import type { Config, Duty, Role } from '../config/types.ts';
import type { Errand } from '../memory/errands.ts';
import type { Card, Item, Plan } from '../memory/plan.ts';

const FORMS: Record<Duty, Pick<Role, 'output' | 'writes'> & Partial<Role>> = {
  talk: { output: 'talk', writes: 'nothing', verdicts: { pass: 'answered', revise: 'answered', block: 'answered' } },
  plan: { output: 'plan', writes: 'nothing', verdicts: { pass: 'answered', revise: 'answered', block: 'blocked' } },
  audit: { output: 'report', writes: 'nothing' },
  stability: {
    output: 'report',
    writes: 'scratch',
    verdicts: { pass: 'stable', revise: 'unstable', block: 'blocked' },
  },
  debate: { output: 'topics', writes: 'nothing', verdicts: { pass: 'proposed', revise: 'proposed', block: 'blocked' } },
  notes: { output: 'report', writes: 'nothing', verdicts: { pass: 'drafted', revise: 'drafted', block: 'blocked' } },
};

const CONSULTED = 'This time you are consulted: no change awaits your verdict. Answer the request in a report.';

export function castFor(config: Config, card: Card, errand: Errand | undefined): Config {
  const part = errand && partOf(errand);
  const role = config.roles.get(part?.role ?? card.role?.name ?? '');
  const played = role && (part ? onErrand(role, part.duty) : asBuilder(role));
  return played ? withRole(config, played) : config;
}

export const withRole = (config: Config, played: Role): Config => ({
  ...config,
  roles: new Map(config.roles).set(played.name, played),
});

export const partOf = ({ parts, reports }: Errand): Errand['parts'][number] | undefined =>
  parts[reports.length] ?? parts.at(-1);

function onErrand(role: Role, duty: Duty | undefined): Role {
  const plain = { ...role, judges: false, proves: [], advice: {} };
  if (duty) return { ...plain, ...FORMS[duty], contract: role.duties[duty] ?? role.contract };
  const contract = role.output === 'report' ? role.contract : `${role.contract}\n\n${CONSULTED}`;
  return { ...plain, output: 'report', writes: role.writes === 'nothing' ? 'nothing' : 'scratch', contract };
}

/** A card's own role does its work, if it can write, and is then judged like any other. */
const asBuilder = (role: Role): Role | undefined =>
  leavesWork(role) ? { ...role, judges: false, proves: ['do'] } : undefined;

export function cardOfErrand({ id, kind, text }: Errand, plan: Plan): Card {
  return {
    id,
    title: kind === 'release' ? `Release ${text}` : oneLine(text, 80),
    line: 0,
    text,
    digest: digestOf(id),
    status: 'open',
    statusStated: false,
    dependsOn: [],
    risk: 'normal',
    unread: [],
    targets: [],
    items: kind === 'release' ? gatesOfDoneCards(plan) : [],
  };
}

const gatesOfDoneCards = ({ cards }: Plan): Item[] =>
  cards.flatMap(({ status, items }) => (status === 'done' ? items.filter(({ commands }) => commands.length > 0) : []));
