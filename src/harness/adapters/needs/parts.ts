// What the adapters build their needs from.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isNamedBy } from '../../../config/access.ts';
import { withheld } from '../../../exec/environment.ts';
import { hostOfUrl } from '../../../sandbox/network/registries.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../request.ts';

export function together(...parts: (HarnessNeeds | false | undefined)[]): HarnessNeeds {
  const given = parts.flatMap((part) => part || []);
  const all = <Key extends 'secrets' | 'hosts' | 'read' | 'write' | 'copies' | 'own'>(key: Key) => [
    ...new Set(given.flatMap((part) => part[key] ?? [])),
  ];
  return {
    secrets: all('secrets'),
    hosts: all('hosts'),
    read: all('read'),
    write: all('write'),
    copies: all('copies'),
    own: all('own'),
    proxyVariable: given.find(({ proxyVariable }) => proxyVariable)?.proxyVariable,
    edited: Object.assign({}, ...given.map(({ edited }) => edited)),
    kept: Object.assign({}, ...given.map(({ kept }) => kept)),
    lent: given.flatMap(({ lent = [] }) => lent),
  };
}

export const inHome = (path: string): string => join(homedir(), path);

/** The folder that a variable names, or else the usual one in the home folder. */
export const folderOf = (variable: string, usual: string): string => process.env[variable] || inHome(usual);

/** `names` are separated by spaces. */
export const within = (folder: string, names: string): string[] =>
  names
    .trim()
    .split(/\s+/)
    .map((name) => join(folder, name));

export const hostsOf = (...urls: unknown[]): string[] =>
  urls.flatMap((url) => (typeof url === 'string' && hostOfUrl(url)) || []);

export const isOn = (value: string | undefined): boolean => /^(1|true|yes|on)$/i.test(value ?? '');

/** The keys that are set and are for the harness alone, so that the commands which it runs need not have them. */
export const keysOfItsOwn = ({ secrets = [] }: HarnessNeeds, { environment }: RunRequest): string[] =>
  withheld(environment?.secrets).filter((name) => /^\w+$/.test(name) && isNamedBy(secrets, name));
