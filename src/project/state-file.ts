import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../base/data.ts';
import { editFile, readUserFile, writeAtomic } from '../base/files/files.ts';
import { readTemplate } from '../base/package.ts';
import { type MemoryFolder, statePath } from '../base/project.ts';
import { editYaml } from '../base/yaml/edit.ts';
import { mergeChange, withoutDefaults } from '../base/yaml/merge.ts';
import { describePath, errorAt, parseYaml, type YamlFile } from '../base/yaml/read.ts';
import type { State } from '../policy/state/state.ts';
import { decodeState, emptyState, encodeState, STATE_VERSION, storedStateSchema } from '../policy/state/state.ts';

const MAX_STATE_BYTES = 16 * 1024 * 1024;

// Parsing is most of the cost, and the file is nearly always as it was last read or written.
let latest: { yaml: YamlFile; state: State } | undefined;

/** Callers must not change what this gives. */
export function readState(project: MemoryFolder): State {
  const file = statePath(project);
  return parse(readUserFile(file, MAX_STATE_BYTES) ?? '', file).state;
}

/** Makes the change from `before` to `after` in the file as it is now, so that the user's own edits stay. */
export function writeState(project: MemoryFolder, before: State, after: State): void {
  const file = statePath(project);
  const change = { before: lean(before), after: lean(after) };
  keepOutOfGit(project);
  const edit = (text: string) => {
    const { yaml, state } = parse(text, file);
    const read = state === before ? change.before : lean(state);
    const merged = mergeChange({ ...change, read, written: yaml.value ?? {} });
    return remember(editYaml(yaml, { version: STATE_VERSION, ...(isRecord(merged) ? merged : {}) })).yaml.text;
  };
  editFile(file, edit, MAX_STATE_BYTES);
}

const lean = (state: State): unknown => withoutDefaults(storedStateSchema, encodeState(state));

const parse = (text: string, file: string) =>
  latest?.yaml.text === text && latest.yaml.file === file ? latest : remember(parseYaml(text, file, 'typed'));

function remember(yaml: YamlFile) {
  latest = { yaml, state: stateOf(yaml) };
  return latest;
}

function stateOf(yaml: YamlFile): State {
  if (yaml.value === null) return emptyState();
  const version = isRecord(yaml.value) ? yaml.value.version : undefined;
  if (typeof version === 'number' && version > STATE_VERSION) {
    const cause = `A newer Pitwall wrote this file (version ${version}; this one reads ${STATE_VERSION}). Update Pitwall.`;
    throw errorAt(yaml, ['version'], cause);
  }
  const { data, error } = storedStateSchema.safeParse(withoutNulls(yaml.value));
  if (data) return decodeState(data);
  const { path = [], message = '' } = error.issues[0] ?? {};
  const fix = 'Fix it, or delete the file to forget what is in progress.';
  throw errorAt(yaml, path, `${describePath(path) || 'The file'} cannot be used (${message}). ${fix}`);
}

/** Deleting the last entry under `questions:` by hand leaves a null. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(fields.map(([key, field]) => [key, withoutNulls(field)]));
}

function keepOutOfGit({ memoryDir }: MemoryFolder): void {
  const path = join(memoryDir, '.gitignore');
  if (!existsSync(path)) writeAtomic(path, readTemplate('.gitignore'));
}
