import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { isRecord, tableAt } from '../base/data.ts';
import { editFile } from '../base/files/files.ts';
import { expandHome, realOrFuturePath } from '../base/files/paths.ts';
import { userConfigPath } from '../base/project.ts';
import { editYaml } from '../base/yaml/edit.ts';
import { type Access, mergeAccess } from './access.ts';
import { configWith } from './load.ts';
import type { Slot, SlotKind } from './models.ts';
import { configPath, MAX_SETTINGS_BYTES, parseSettings } from './settings-file.ts';
import type { Config } from './types.ts';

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
    const edited = editYaml(yaml, tableAt(wanted)).text;
    configWith(parseSettings(edited, file), memoryDir);
    return edited;
  };
  editFile(file, edit, MAX_SETTINGS_BYTES);
}

/** Adds to what the user's own file grants the project at `dir`. */
export function grantAccess(dir: string, { sandbox }: Config, more: Access): void {
  const file = userConfigPath();
  const edit = (text: string) => {
    const { yaml, settings } = parseSettings(text, file);
    const { projects = {} } = isRecord(settings.sandbox) ? settings.sandbox : {};
    const key = Object.keys(projects).find((path) => realOrFuturePath(expandHome(path)) === dir) ?? dir;
    // A list of hosts takes the place of the default, so it starts with what that allowed.
    const hosts = more.network.length > 0 && !projects[key]?.network ? sandbox.access.network : [];
    const all = mergeAccess(projects[key], { network: hosts }, more);
    const lists = Object.fromEntries(Object.entries(all).filter(([, entries]) => entries.length > 0));
    const wanted = withValue(yaml.value, ['sandbox', 'projects', key], lists);
    return editYaml(yaml, tableAt(wanted)).text;
  };
  mkdirSync(dirname(file), { recursive: true });
  editFile(file, edit, MAX_SETTINGS_BYTES);
}

/** A copy with `value` at `path`. A key that is left with nothing under it goes. */
function withValue(old: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const fields = { ...tableAt(old) };
  const field = withValue(fields[key], rest, value);
  if (field === fields[key]) return old;
  if (field === undefined) delete fields[key];
  else fields[key] = field;
  return Object.keys(fields).length > 0 ? fields : undefined;
}
