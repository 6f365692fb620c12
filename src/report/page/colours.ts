import type { Report } from '../gather.ts';

const HUES = 8;

/** A role keeps one colour all over the page. Those that ran are the first to get their own. */
export function roleHue({ tally, files }: Report, role: string): string {
  const roles = [...new Set([...tally.by.role.keys(), ...files.config.roles.keys()])];
  return `hue-${Math.max(0, roles.indexOf(role)) % HUES}`;
}
