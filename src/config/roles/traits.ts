// What follows from a role's settings.
import type { Config, Role } from '../types.ts';

/** Whether what it changes in its lane can become part of a step. */
export const leavesWork = ({ writes }: Role): boolean => writes !== 'nothing' && writes !== 'scratch';

export const canBeStage = ({ output }: Role): boolean => ['result', 'report', 'brief'].includes(output);

/** Judges may, while at most one of them writes. So may writers, while each has its own kind of file. */
export function mayRunTogether(roles: Role[]): boolean {
  const writers = roles.filter(leavesWork);
  if (roles.every(({ judges }) => judges)) return writers.length <= 1;
  return !roles.some(({ judges }) => judges) && new Set(writers.map(({ writes }) => writes)).size === roles.length;
}

export const findTriageRole = ({ roles }: Pick<Config, 'roles'>): Role | undefined =>
  [...roles.values()].find(({ output }) => output === 'triage');
