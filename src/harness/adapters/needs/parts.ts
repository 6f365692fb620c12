// What the adapters build their needs from. Only the user's own settings may add to them, since a worker can write the
// project's.
import { join } from 'node:path';
import { stringsIn, type Table, union } from '../../../base/data.ts';
import { settingsIn } from '../../../base/files/data-files.ts';
import { isSecretVariable } from '../../../base/secrets/variables.ts';
import { isNamedBy } from '../../../config/access.ts';
import { type Env, withheld } from '../../../exec/environment.ts';
import { words } from '../../../sandbox/home.ts';
import { hostOfUrl } from '../../../sandbox/network/registries.ts';
import type { HarnessNeeds, RunRequest } from '../../adapter.ts';

const LISTS = ['secrets', 'hosts', 'read', 'write', 'copies', 'own'] as const;

export function together(...parts: (HarnessNeeds | false | undefined)[]): HarnessNeeds {
  const given = parts.flatMap((part) => part || []);
  const lists = LISTS.map((key) => [key, union(...given.map((part) => part[key] ?? []))]);
  return {
    ...Object.fromEntries(lists),
    proxyVariable: given.find(({ proxyVariable }) => proxyVariable)?.proxyVariable,
    edited: Object.assign({}, ...given.map(({ edited }) => edited)),
    kept: Object.assign({}, ...given.map(({ kept }) => kept)),
    lent: given.flatMap(({ lent = [] }) => lent),
  };
}

/** `names` are separated by spaces. */
export const within = (folder: string, names: string): string[] => words(names).map((name) => join(folder, name));

export const urlHosts = (...urls: unknown[]): string[] =>
  urls.flatMap((url) => (typeof url === 'string' && hostOfUrl(url)) || []);

export const isOn = (value: string | undefined): boolean => /^(1|true|yes|on)$/i.test(value ?? '');

/** The keys that are set and are for the harness alone, so that the commands which it runs need not have them. */
export const keysOfItsOwn = ({ secrets = [] }: HarnessNeeds, { environment }: RunRequest): string[] =>
  withheld(environment?.secrets).filter((name) => /^\w+$/.test(name) && isNamedBy(secrets, name));

export const nonEmptyText = (value: unknown): string | undefined => (typeof value === 'string' && value) || undefined;

/** Those written as `$NAME`, `${NAME}` or `{env:NAME}`. */
export const variablesIn = (value: unknown): string[] =>
  stringsIn(value).flatMap((text) =>
    [...text.matchAll(/(?:\$\{?|\{env:)([A-Za-z_]\w*)/g)].map(([, name = '']) => name),
  );

export const asVariables = (table: Table): Env =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [name, String(value)]));

/** `.env` files that a harness loads, without the secrets that are not its own. */
export function withOnly(secrets: string[] = [], paths: string[]): Record<string, string> {
  const edited = paths.map((path) => {
    const lines = Object.entries(asVariables(settingsIn(path)))
      .filter(([name, value = '']) => isNamedBy(secrets, name) || !isSecretVariable(name, value))
      .map(([name, value = '']) => (value.includes("'") ? `${name}="${value}"\n` : `${name}='${value}'\n`));
    return [path, lines.join('')];
  });
  return Object.fromEntries(edited.filter(([, text]) => text));
}
