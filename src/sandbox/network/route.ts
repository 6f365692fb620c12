// Decides whether a connection may be made, and by which way.
import { lookup } from 'node:dns/promises';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLoopback } from '../../config/access.ts';
import type { ClosedNetwork } from './closed.ts';
import { HostRefused } from './refusals.ts';
import { bare, type HostPort, isListed, loopbackPorts } from './rules.ts';
import { upstreamFor } from './upstream.ts';

export type NetworkRoute = { addresses: string[] } | { upstream: URL };

/** Behind a proxy, the machine may have no name server that answers. */
const LOOKUP_MS = 500;

const THIS_MACHINE = ranges('127.0.0.0/8', '0.0.0.0/8', '::/127');
/** Where a cloud machine is handed its credentials. */
const LINK_LOCAL = ranges('169.254.0.0/16', 'fe80::/10');

/** Rejects with a `HostRefused` if the list does not allow it. */
export async function routeTo(
  target: HostPort,
  scheme: 'http' | 'https',
  network: ClosedNetwork,
): Promise<NetworkRoute> {
  const { name, port } = target;
  const asked = `${name}:${port}`;
  const loopback = (): NetworkRoute => {
    const addresses = loopbackPorts(network).get(port);
    if (!addresses) throw new HostRefused(isLoopback(name) ? asked : `localhost:${port}`, asked);
    return { addresses };
  };
  if (isLoopback(name)) return loopback();
  // Before the lookup, which could itself carry data out.
  if (!isListed(network.hosts, target)) throw new HostRefused(asked);

  const upstream = upstreamFor(target, scheme, process.env);
  const found = resolveName(name);
  const addresses = await (upstream ? Promise.race([found.catch(() => []), sleep(LOOKUP_MS, [])]) : found);
  if (addresses.some(THIS_MACHINE)) return loopback();
  for (const address of addresses.filter(LINK_LOCAL)) {
    const literal = isIPv6(address) ? `[${address}]` : address;
    if (!isListed(network.hosts, { name: literal, port })) throw new HostRefused(`${literal}:${port}`, asked);
  }
  return upstream ? { upstream } : { addresses };
}

const pending = new Map<string, Promise<string[]>>();

/** Lookups share a few threads, so a slow one is not begun twice. */
function resolveName(name: string): Promise<string[]> {
  if (isIP(bare(name))) return Promise.resolve([bare(name)]);
  const found =
    pending.get(name) ??
    lookup(name, { all: true })
      .then((all) => all.map(({ address }) => address))
      .finally(() => pending.delete(name));
  pending.set(name, found);
  return found;
}

/** An IPv4 range also holds the IPv6 forms of its addresses. */
function ranges(...subnets: string[]): (address: string) => boolean {
  const familyOf = (address: string) => (address.includes(':') ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  for (const [start = '', bits] of subnets.map((subnet) => subnet.split('/')))
    list.addSubnet(start, Number(bits), familyOf(start));
  return (address) => list.check(address, familyOf(address));
}
