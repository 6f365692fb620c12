// What code in a lane may reach beyond the usual. Only the user's own file grants it.
import { listOf } from '../base/text.ts';

export interface Access {
  read: string[];
  write: string[];
  /** Names of variables, in which `*` stands for anything. */
  env: string[];
  /** Hosts, and the words below. */
  network: string[];
  /** Read-only roles that get the user's MCP servers. */
  mcp: string[];
}

export const [OPEN, REGISTRIES, PROVIDER] = ['open', 'registries', 'provider'];

const ACCESS_KEYS = ['read', 'write', 'env', 'network', 'mcp'] as const;

const build = (listFor: (key: keyof Access) => string[]): Access =>
  Object.fromEntries(ACCESS_KEYS.map((key) => [key, listFor(key)])) as Record<keyof Access, string[]>;

export const mergeAccess = (...parts: (Partial<Access> | undefined)[]): Access =>
  build((key) => [...new Set(parts.flatMap((part) => part?.[key] ?? []))]);

export const isEmpty = (access: Access): boolean => ACCESS_KEYS.every((key) => access[key].length === 0);

/** The part of `wanted` that `had` does not cover. A folder does not cover all in it, since a part may be hidden. */
export function beyond(had: Access, wanted: Access): Access {
  const covers = {
    read: (path: string) => [...had.read, ...had.write].includes(path),
    write: (path: string) => had.write.includes(path),
    env: (name: string) => isNamedBy(had.env, name),
    network: (host: string) => host === PROVIDER || had.network.includes(OPEN) || had.network.includes(host),
    mcp: (role: string) => had.mcp.includes(role),
  };
  return build((key) => wanted[key].filter((entry) => !covers[key](entry)));
}

export const isNamedBy = (patterns: string[], name: string): boolean =>
  patterns.some((pattern) =>
    pattern.includes('*') ? new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name) : pattern === name,
  );

const VERBS = { read: 'read', write: 'write to', env: 'get', network: 'reach', mcp: 'use your MCP servers as' };

/** Goes on from "may". All of it is named, since a yes is to all of it. */
export function describeAccess(access: Access): string {
  const named = { ...access, network: access.network.map((host) => (host === OPEN ? 'any host' : host)) };
  const keys = ACCESS_KEYS.filter((key) => named[key].length > 0);
  return keys.map((key) => `${VERBS[key]} ${listOf(named[key], Number.POSITIVE_INFINITY)}`).join('; ');
}

// Of an entry of `sandbox.network`.
const FORM = /^(\*\.)?(\[[\da-f:.]+\]|[\p{L}\p{M}\p{N}_.-]+)(?::(\d{1,5}))?$/iu;
const LABEL = /^\w([\w-]{0,61}\w)?$/;
const MAX_NAME_LENGTH = 253;

/**
 * Lower-cased and normalised, or undefined if malformed.
 * Forms: example.com, *.example.com, example.com:8443, localhost:5432, 10.0.0.5, [::1]:80.
 */
export function parseHost(text: string): string | undefined {
  const [, wildcard = '', written, port] = FORM.exec(text) ?? [];
  if (!written || !URL.canParse(`http://${written}`)) return undefined;
  if (port !== undefined && (Number(port) < 1 || Number(port) > 65535)) return undefined;
  const name = new URL(`http://${written}`).hostname.replace(/\.$/, '');
  // A URL reads `8080` and `010.1` as addresses, which nobody means by them.
  const isValid = /^(\[.*|[\d.]+)$/.test(name)
    ? !wildcard && (name.startsWith('[') || name === written)
    : name.length <= MAX_NAME_LENGTH && name.split('.').every((label) => LABEL.test(label));
  return isValid ? `${wildcard}${name}${port === undefined ? '' : `:${Number(port)}`}` : undefined;
}

/** The parts of what `parseHost` gave. An IPv6 address keeps its brackets. */
export function splitHost(host: string): { name: string; port?: number } {
  const [, name = host, port] = /^(.*):(\d+)$/.exec(host) ?? [];
  return { name, port: port === undefined ? undefined : Number(port) };
}

/** Whether a name, as `splitHost` gives it, means this machine. A client that dials 0.0.0.0 gets there too. */
export const isLoopback = (name: string): boolean => /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(name);
