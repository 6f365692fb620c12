import { listOf } from '../base/text.ts';
import { MAIN, resolveSlots, resolveTeam } from '../config/models.ts';
import { describeSlot, type Slot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import { checkSlot } from '../harness/readiness.ts';
import type { Finding } from './finding.ts';
import { tryLive } from './live.ts';

/** Checks each slot once, however many roles use it. All are begun at once. */
export function checkSlots(config: Config, { live }: { live: boolean }): Promise<Finding>[] {
  const roles = [...new Set([MAIN, ...config.roles.keys()])];
  const findings = slotsInUse(config, roles).map(({ slot, users }) =>
    check(slot, `${describeSlot(slot)} (${listOf(users)})`, config, live),
  );
  const staged = new Set([...config.profiles.values()].flat().map(({ role }) => role));
  const without = roles.filter((role) => staged.has(role) && !resolveSlots(config, role).primary);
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

function slotsInUse(config: Config, roles: string[]): { slot: Slot; users: string[] }[] {
  const inUse = new Map<string, { slot: Slot; users: string[] }>();
  const add = (slot: Slot | undefined, user: string) => {
    if (!slot) return;
    const name = describeSlot(slot);
    inUse.set(name, { slot, users: [...(inUse.get(name)?.users ?? []), user] });
  };
  for (const role of roles) {
    const { primary, backup } = resolveSlots(config, role);
    add(primary, role);
    add(backup, `${role}'s backup`);
    for (const member of resolveTeam(config, role)) add(member, `${role}'s team`);
  }
  return [...inUse.values()];
}

async function check(slot: Slot, subject: string, config: Config, live: boolean): Promise<Finding> {
  const { ready, text, fix, version } = await checkSlot(slot, config, { fresh: true });
  const free = { level: !ready ? 'problem' : fix ? 'warning' : 'ok', text, fix } as const;
  // A real answer settles a doubt either way.
  const found = ready && live ? await tryLive(slot, config) : free;
  return { ...found, subject, text: version ? `${found.text} (version ${version})` : found.text };
}
