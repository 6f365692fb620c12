import { editFile } from '../base/files.ts';
import { editYaml } from '../base/yaml-edit.ts';
import { isRecord } from '../base/yaml-read.ts';
import { configWith } from './load.ts';
import type { SlotKind } from './models.ts';
import { configPath, parseSettings } from './settings-file.ts';
import type { Slot } from './slot.ts';

/** Sets or clears one slot in the project's settings. A change that would make them unusable is refused. */
export function setSlot(memoryDir: string, role: string, kind: SlotKind, slot: Slot | string | undefined): void {
  const file = configPath(memoryDir);
  editFile(file, (text) => {
    const edited = parseSettings(withSlot(text, file, role, kind, slot), file);
    configWith(edited, memoryDir);
    return edited.yaml.text;
  });
}

export function withSlot(text: string, file: string, role: string, kind: SlotKind, slot: Slot | string | undefined) {
  const { yaml } = parseSettings(text, file);
  const written: unknown = slot && JSON.parse(JSON.stringify(slot));
  const settings = withValue(yaml.value, ['models', role, kind], written);
  return settings === yaml.value ? text : editYaml(yaml, isRecord(settings) ? settings : {}).text;
}

/** A copy with `value` at `path`. A key that is left with nothing under it goes. */
function withValue(old: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const fields = isRecord(old) ? { ...old } : {};
  const field = withValue(fields[key], rest, value);
  if (field === fields[key]) return old;
  if (field === undefined) delete fields[key];
  else fields[key] = field;
  return Object.keys(fields).length > 0 ? fields : undefined;
}
