import { listOf } from '../base/text.ts';
import { MAIN, slotsOf, teamOf } from '../config/models.ts';
import { describeSlot, type Slot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import { checkSlot } from '../harness/readiness.ts';
import type { Finding } from './finding.ts';
import { tryLive } from './live.ts';

/** Checks each slot once, however many roles use it. All are begun at once. */
export function checkSlots(config: Config, { live }: { live: boolean }): Promise<Finding>[] {
  const users = new Map<string, { slot: Slot; roles: string[] }>();
  const staged = new Set([...config.profiles.values()].flat().map(({ role }) => role));
  const without: string[] = [];
  for (const role of new Set([MAIN, ...config.roles.keys()])) {
    const { primary, backup } = slotsOf(config, role);
    if (!primary && staged.has(role)) without.push(role);
    for (const [slot, name] of [
      [primary, role],
      [backup, `${role}'s backup`],
      ...teamOf(config, role).map((member) => [member, `${role}'s team`] as const),
    ] as const) {
      if (slot) users.set(describeSlot(slot), { slot, roles: [...(users.get(describeSlot(slot))?.roles ?? []), name] });
    }
  }
  const findings = [...users.values()].map(({ slot, roles }) =>
    check(slot, `${describeSlot(slot)} (${listOf(roles)})`, config, live),
  );
  if (without.length === 0) return findings;
  const isNeeded = config.profiles.get(config.profile)?.some(({ role }) => without.includes(role));
  const missing: Finding = {
    level: isNeeded ? 'problem' : 'warning',
    subject: 'models',
    text: `There is no model for ${listOf(without)}.`,
    fix: 'Set one for every role with "pitwall model main HARNESS MODEL".',
  };
  return [Promise.resolve(missing), ...findings];
}

async function check(slot: Slot, subject: string, config: Config, live: boolean): Promise<Finding> {
  const { ready, text, fix, version } = await checkSlot(slot, config, { fresh: true });
  const free = { level: !ready ? 'problem' : fix ? 'warning' : 'ok', text, fix } as const;
  // A real answer settles a doubt either way.
  const found = ready && live ? await tryLive(slot, config) : free;
  return { ...found, subject, text: version ? `${found.text} (version ${version})` : found.text };
}
