// Which model plays a role.

import { UsageError } from '../base/errors.ts';
import { suggest } from '../base/nearest.ts';
import type { Project } from '../base/project.ts';
import { setOwnSlot, setSlot } from '../config/edit.ts';
import {
  type Audience,
  describeSlot,
  resolveSlots,
  resolveTeam,
  type Slot,
  type SlotKind,
  usualAudience,
  whyNotAllowed,
} from '../config/models.ts';
import type { Config } from '../config/types.ts';
import { HARNESS_NAMES } from '../harness/registry.ts';
import { findRole, type ProjectState, titleOf } from '../policy/context.ts';
import type { OrderOf } from '../policy/orders/order.ts';
import { readFiles } from '../project/files.ts';
import { type Receipt, requireUser, submit } from './order.ts';

export type SlotChoice = { kind: 'slot'; slot: Slot } | { kind: 'follow'; role: string } | { kind: 'clear' };

interface ModelRequest {
  role: string;
  which: SlotKind;
  choice: SlotChoice;
  audience?: Audience;
}

export function setModel(project: Project, { role: name, which, choice, audience: asked }: ModelRequest): Receipt {
  requireUser('model');
  const files = readFiles(project);
  const role = findRole(files, name);
  const audience = asked ?? usualAudience(files.config);
  if (audience === 'mine' && choice.kind === 'clear' && !files.config.ownModels[role]?.[which])
    throw new UsageError(`You have no ${which} of your own for ${role}. With --shared, --clear removes the project's.`);
  (audience === 'mine' ? setOwnSlot : setSlot)(project.memoryDir, role, which, settingFor(files, choice));
  const { config } = readFiles(project);
  const slot = resolveSlots(config, role)[which];
  const [subject, now] = [`${titleOf(config, role)}'s ${which}`, slot ? describeSlot(slot) : 'unset'];
  const isOwn = config.ownModels[role]?.[which] !== undefined;
  if (isOwn && audience === 'shared')
    return { notice: `The project's slot is changed. For you, ${subject} stays ${now}, which is your own.` };
  const sentences = [
    `${subject} is now ${now}${isOwn ? ", for you alone: the project's file is unchanged" : ''}.`,
    resolveTeam(config, role).length < resolveTeam(files.config, role).length &&
      (config.models[role]?.team
        ? 'Its council meets without the members that you lack.'
        : 'It works without its council, whose members you lack.'),
    'It applies at the next launch.',
  ];
  return { notice: sentences.filter(Boolean).join(' ') };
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
