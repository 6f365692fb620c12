import { join } from 'node:path';
import { isRecord } from '../../base/record.ts';
import { MAIN } from '../../config/models.ts';
import type { Slot } from '../../config/slot.ts';
import type { RoleSlot } from '../format.ts';
import { readLooseYaml } from './loose-yaml.ts';

const ROLE = /^workflow_(.+?)(_backup)?$/;
/** Any other ending, as in "ollama/qwen3:8b", is part of the model's name. */
const EFFORT = /:(off|minimal|low|medium|high|xhigh|max|auto)$/;

/** The slots that `.omp/config.yml` gives, with `default` before the orchestrator's, which it overrules. */
export function readModelRoles(root: string): { slots: RoleSlot[]; remarks: string[] } {
  const sets = readLooseYaml(join(root, '.omp/config.yml'))('modelRoles').filter(isRecord);
  const models = new Map(sets.flatMap(Object.entries));
  const slots: RoleSlot[] = [];
  const remarks: string[] = [];
  for (const name of new Set(['default', ...models.keys()])) {
    const [, own, backup] = ROLE.exec(name === 'default' ? 'workflow_orchestrator' : name) ?? [];
    if (!own || !models.get(name)) continue;
    const role = own === 'orchestrator' ? MAIN : own.replaceAll('_', '-');
    const kind = backup ? 'backup' : 'primary';
    const slot = resolveSlot(name, models, []);
    if (!slot)
      remarks.push(`${name} is "${models.get(name)}", which leads to no model in .omp/config.yml, so it was left out.`);
    else if (!slots.some((each) => each.role === role && each.kind === kind)) slots.push({ role, kind, slot });
  }
  return { slots, remarks };
}

/** An alias is followed to its model, since the role that it names may have another model here, or not exist. */
function resolveSlot(name: string, models: Map<string, unknown>, way: string[]): Slot | undefined {
  const written = models.get(name);
  if (typeof written !== 'string' || way.includes(name)) return undefined;
  const effort = EFFORT.exec(written.trim())?.[1];
  const model = written.trim().replace(EFFORT, '');
  if (!/^[^\s\p{C}]+$/u.test(model)) return undefined;
  const slot = model.startsWith('@') ? resolveSlot(model.slice(1), models, [...way, name]) : { harness: 'omp', model };
  return slot && { ...slot, ...(effort && { effort }) };
}
