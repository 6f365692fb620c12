import { listOf } from '../base/text.ts';
import { refusalOf } from '../config/models.ts';
import { sameSlot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import type { RoleSlot } from './format.ts';

/** The slots that can be set: for a role that exists, where neither settings file has one, and within `allow`. */
export function slotsToAdd(slots: RoleSlot[], config: Config): { slots: RoleSlot[]; remarks: string[] } {
  const roleless = new Set<string>();
  const kept: string[] = [];
  const remarks: string[] = [];
  const added: RoleSlot[] = [];
  for (const { role, kind, slot } of slots) {
    const own = config.models[role]?.[kind];
    const refusal = refusalOf(config, slot);
    if (!config.roles.has(role)) roleless.add(role);
    else if (own) {
      if (typeof own === 'string' || !sameSlot(own, slot)) kept.push(`${role}'s ${kind}`);
    } else if (refusal) remarks.push(`${role}'s ${kind} was left out. ${refusal}`);
    else added.push({ role, kind, slot });
  }
  if (kept.length > 0) remarks.push(`Kept as you have set them: ${listOf(kept, 20)}.`);
  if (roleless.size > 0) remarks.push(`Left out, for want of such a role: the models of ${listOf([...roleless], 20)}.`);
  return { slots: added, remarks };
}
