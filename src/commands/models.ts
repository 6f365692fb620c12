// Which model plays a role.

import { UsageError } from '../base/errors.ts';
import { suggest } from '../base/nearest.ts';
import type { Project } from '../base/project.ts';
import { setSlot } from '../config/edit.ts';
import { describeSlot, resolveSlots, type Slot, type SlotKind, whyNotAllowed } from '../config/models.ts';
import type { Config } from '../config/types.ts';
import { HARNESS_NAMES } from '../harness/registry.ts';
import { findRole, type ProjectState, titleOf } from '../policy/context.ts';
import type { OrderOf } from '../policy/orders/order.ts';
import { readFiles } from '../project/files.ts';
import { type Receipt, requireHuman, submit } from './order.ts';

export type SlotChoice = { kind: 'slot'; slot: Slot } | { kind: 'follow'; role: string } | { kind: 'clear' };

export function setModel(project: Project, input: { role: string; which: SlotKind; choice: SlotChoice }): Receipt {
  requireHuman('model');
  const files = readFiles(project);
  const role = findRole(files, input.role);
  setSlot(project.memoryDir, role, input.which, settingFor(files, input.choice));
  const { config } = readFiles(project);
  const slot = resolveSlots(config, role)[input.which];
  const now = slot ? describeSlot(slot) : 'unset';
  return { notice: `${titleOf(config, role)}'s ${input.which} is now ${now}. It applies at the next launch.` };
}

export const setBackup = (
  project: Project,
  { role, use, why = '' }: Pick<OrderOf<'backup'>, 'role' | 'use'> & { why?: string },
): Promise<Receipt> => submit(project, 'backup', { type: 'backup', role, use, words: why });

export function requireHarness(config: Config, name: string): void {
  const known = [...HARNESS_NAMES, ...Object.keys(config.harnesses)];
  if (!known.includes(name)) throw new UsageError(`There is no harness "${name}". ${suggest(name, known)}`);
}

function settingFor(files: ProjectState, choice: SlotChoice): Slot | string | undefined {
  if (choice.kind === 'clear') return undefined;
  if (choice.kind === 'follow') return `@${findRole(files, choice.role)}`;
  requireHarness(files.config, choice.slot.harness);
  const refusal = whyNotAllowed(files.config, choice.slot);
  if (refusal) throw new UsageError(refusal);
  return choice.slot;
}
