// Reads a harness's settings. Only the user's own may add to its needs, since a worker can write the project's.
import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { parseJsonc } from '../../../base/jsonc.ts';
import { isRecord } from '../../../base/record.ts';
import { withoutBom } from '../../../base/text.ts';
import { isNamedBy } from '../../../config/access.ts';
import type { Env } from '../../../exec/environment.ts';
import { isSecretVariable } from '../../../exec/secrets.ts';

export type Table = Record<string, unknown>;

/** Empty if the file is missing or broken: the harness says itself what is wrong with it. */
export function settingsIn(path: string): Table {
  try {
    const text = withoutBom(readFileSync(path, 'utf8'));
    if (path.endsWith('.env')) return tableAt(parseEnv(text));
    return tableAt(
      path.endsWith('.toml') ? parseToml(text) : /\.ya?ml$/.test(path) ? parseYaml(text) : parseJsonc(text),
    );
  } catch {
    return {};
  }
}

export function tableAt(value: unknown, ...keys: string[]): Table {
  const found = keys.reduce((parent, key) => (isRecord(parent) ? parent[key] : undefined), value);
  return isRecord(found) ? found : {};
}

export const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value) || undefined;

/** Every string in it, at any depth. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}

/** Those written as `$NAME`, `${NAME}` or `{env:NAME}`. */
export const variablesIn = (value: unknown): string[] =>
  stringsIn(value).flatMap((text) =>
    [...text.matchAll(/(?:\$\{?|\{env:)([A-Za-z_]\w*)/g)].map(([, name = '']) => name),
  );

export const variablesOf = (table: Table): Env =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [name, String(value)]));

/** `.env` files that a harness loads, without the secrets that are not its own. */
export function withOnly(secrets: string[] = [], paths: string[]): Record<string, string> {
  const edited = paths.map((path) => {
    const lines = Object.entries(variablesOf(settingsIn(path)))
      .filter(([name, value = '']) => isNamedBy(secrets, name) || !isSecretVariable(name, value))
      .map(([name, value = '']) => (value.includes("'") ? `${name}="${value}"\n` : `${name}='${value}'\n`));
    return [path, lines.join('')];
  });
  return Object.fromEntries(edited.filter(([, text]) => text));
}
