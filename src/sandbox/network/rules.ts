// What a list of hosts allows.
import { isLoopback, parseHost, splitHost } from '../../config/access.ts';

export interface HostPort {
  /** An IPv6 address has its brackets. */
  name: string;
  port: number;
}

export const LOOPBACK = ['127.0.0.1', '::1'];

export const bare = (name: string): string => name.replace(/^\[|\]$/g, '');

/** What a client asked for, if it is one host and one port. */
export function parseHostPort(authority: string): HostPort | undefined {
  const host = parseHost(authority);
  if (!host) return undefined;
  const { name, port } = splitHost(host);
  return port === undefined || name.startsWith('*') ? undefined : { name, port };
}

export const isListed = (hosts: string[], target: HostPort): boolean =>
  hosts.map(splitHost).some(({ name, port }) => {
    const isName = name.startsWith('*.') ? target.name.endsWith(name.slice(1)) : target.name === name;
    return isName && (port ? [port] : [80, 443]).includes(target.port);
  });

/** The ports of the machine's loopback that are open, each with its addresses. A service's own is inside. */
export function loopbackPorts({ hosts, serves }: { hosts: string[]; serves?: number }): Map<number, string[]> {
  const ports = new Map<number, string[]>();
  for (const { name, port } of hosts.map(splitHost)) {
    if (port === undefined || port === serves || !isLoopback(name)) continue;
    const addresses = /^(127\.|\[::1\])/.test(name) ? [bare(name)] : LOOPBACK;
    ports.set(port, [...new Set([...(ports.get(port) ?? []), ...addresses])]);
  }
  return ports;
}
