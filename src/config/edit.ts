import { editFile } from '../base/files.ts';
import { isRecord } from '../base/record.ts';
import { editYaml } from '../base/yaml-edit.ts';
import { configWith } from './load.ts';
import type { SlotKind } from './models.ts';
import { configPath, parseSettings } from './settings-file.ts';
import type { Slot } from './slot.ts';
import { MAX_SETTINGS_BYTES } from './values.ts';

export function setSlot(memoryDir: string, role: string, kind: SlotKind, slot: Slot | string | undefined): void {
  setSetting(memoryDir, ['models', role, kind], slot && JSON.parse(JSON.stringify(slot)));
}

/** Sets or clears one of the project's settings. A change that would make them unusable is refused. */
export function setSetting(memoryDir: string, path: string[], written: unknown): void {
  const file = configPath(memoryDir);
  const edit = (text: string) => {
    const { yaml } = parseSettings(text, file);
    const wanted = withValue(yaml.value, path, written);
    if (wanted === yaml.value) return text;
    const edited = editYaml(yaml, isRecord(wanted) ? wanted : {}).text;
    configWith(parseSettings(edited, file), memoryDir);
    return edited;
  };
  editFile(file, edit, MAX_SETTINGS_BYTES);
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
