import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isScalar, isSeq } from 'yaml';
import type * as z from 'zod';
import { isRecord } from '../base/data.ts';
import { FileError } from '../base/errors.ts';
import { readUserFile } from '../base/files/files.ts';
import { isDirectory } from '../base/files/paths.ts';
import { describePath, errorAt, parseYaml, type YamlFile } from '../base/yaml/read.ts';
import { CONFIG_VERSION, type Settings, settingsSchema } from './schema/settings.ts';

export interface SettingsFile {
  yaml: YamlFile;
  settings: Settings;
}

export type SettingsFiles = Record<'user' | 'project', SettingsFile>;

export const configPath = (memoryDir: string): string => join(memoryDir, 'config.yaml');

export const MAX_SETTINGS_BYTES = 256 * 1024;

/** A missing file sets nothing. */
export const readSettingsText = (file: string): string => readUserFile(file, MAX_SETTINGS_BYTES) ?? '';

export function readSettings(file: string): SettingsFile {
  refuseMisnamed(file);
  return parseSettings(readSettingsText(file), file);
}

export function parseSettings(text: string, file: string): SettingsFile {
  const yaml = parseYaml(text, file, 'text');
  const version = Number(isRecord(yaml.value) && yaml.value.version);
  if (version > CONFIG_VERSION) {
    const cause = `These settings are for a newer Pitwall (version ${version}; this one reads ${CONFIG_VERSION}). Update Pitwall.`;
    throw errorAt(yaml, ['version'], cause);
  }
  for (const key of ['gates', 'landGates']) refuseRunTogetherGates(yaml, key);
  return { yaml, settings: readBy(settingsSchema, yaml) };
}

/** The file's value by its schema, or an error at the first thing that is wrong. */
export function readBy<Value>(schema: z.ZodType<Value>, yaml: YamlFile): Value {
  const result = schema.safeParse(yaml.value ?? {});
  if (result.success) return result.data;
  const { path = [], message = '' } = result.error.issues[0] ?? {};
  throw errorAt(yaml, path, `${describePath(path) || 'This file'} ${message}`);
}

/** Gates in `config.yml` would go unread. */
export function refuseMisnamed(file: string): void {
  const folder = dirname(file);
  const names = isDirectory(folder) ? readdirSync(folder) : [];
  const isRead = (name: string) => name.toLowerCase() === basename(file) && existsSync(file);
  const misnamed = names.find(
    (name) => name.toLowerCase().replace(/\.ya?ml(\.txt)?$/, '.yaml') === basename(file) && !isRead(name),
  );
  if (!misnamed) return;
  const cause = `Settings are read only from ${basename(file)}. Move these there.`;
  throw new FileError({ file: join(folder, misnamed), line: 1, cause });
}

/** Commands on lines of their own without dashes become one, in which a failure can go unseen. */
function refuseRunTogetherGates(yaml: YamlFile, key: string): void {
  const node = yaml.document.get(key, true);
  const linesOf = (scalar: unknown) =>
    isScalar(scalar) && scalar.range ? yaml.text.slice(scalar.range[0], scalar.range[1]).trim() : '';
  const isFolded = (item: unknown) => isScalar(item) && item.type === 'PLAIN' && !isWrapped(linesOf(item));
  const index = isSeq(node) ? node.items.findIndex(isFolded) : -1;
  const isSpread = isScalar(node) && /[\r\n]/.test(node.type === 'PLAIN' ? linesOf(node) : String(node.value).trim());
  if (index === -1 && !isSpread) return;
  const cause = `These lines of ${key} would run as one command. Start each gate with "- ", lined up, or quote a long one.`;
  throw errorAt(yaml, [key, index], cause);
}

// YAML libraries wrap at 80 columns, of which the indent takes a few.
const WRAP_WIDTH = 70;

/** Whether each line ends only because its next word would not have fitted. */
function isWrapped(text: string): boolean {
  const lines = text.split(/\s*[\r\n]\s*/);
  return lines
    .slice(1)
    .every((line, index) => !line.startsWith('- ') && `${lines[index]} ${line.split(' ')[0]}`.length > WRAP_WIDTH);
}
