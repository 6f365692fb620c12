// The role graph as people are shown it, in the terminal and on the report's page.

import type { RelationType, Role } from '../types.ts';
import { type Edge, orderOf } from './relations.ts';
import { canBeStage } from './traits.ts';

/** What a role is to a step, in the order of the work. */
export const PARTS = {
  brief: 'Set the requirements',
  adviser: 'Find out and advise',
  builder: 'Build',
  helper: 'Write beside the builder',
  judge: 'Judge',
  staff: 'Run the loop',
} as const;
export type Part = keyof typeof PARTS;

export function partOf(role: Role): Part {
  if (!canBeStage(role)) return 'staff';
  if (role.writes === 'targets') return 'builder';
  if (role.judges) return 'judge';
  return role.output === 'brief' ? 'brief' : role.output === 'report' ? 'adviser' : 'helper';
}

export const rolesIn = (roles: Map<string, Role>, part: string): Role[] =>
  [...roles.values()].filter((role) => partOf(role) === part);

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
