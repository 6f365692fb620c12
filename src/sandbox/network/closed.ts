// The command lines that close a sandbox's network. Building one changes nothing, since another engine may start it.
import { randomBytes } from 'node:crypto';
import { programCommand } from '../../base/package.ts';
import { loopbackPorts } from './rules.ts';
import { withoutNodeVariables } from './variables.ts';

export interface ClosedNetwork {
  /**
   * In `parseHost`'s form. One without a port allows 80 and 443. A loopback entry with a port is reachable inside at
   * that port by plain TCP. Loopback is otherwise unreachable, also through the proxy or an allowed name.
   */
  hosts: string[];
  /** A service's port inside. Once it listens, the machine's 127.0.0.1 leads to it at the same number. */
  serves?: number;
  /** Outside the sandbox. Gets one `host:port` line for each distinct refusal, up to a limit. */
  refusedLog: string;
}

export interface ProxyOrders extends ClosedNetwork {
  /** Stands for the folder of sockets in the command line. Each start makes a folder of its own, named after it. */
  shared?: string;
}

export interface BridgeOrders {
  ports: [port: number, addresses: string[]][];
  serves?: number;
}

/**
 * The whole command line. `confine` gives bubblewrap's argv around `inner`, with `--unshare-net` and with `shared`
 * bound writable at the same path. That folder does not exist yet, and its name must appear in the argv as it is.
 */
export function withClosedNetwork(
  network: ClosedNetwork,
  argv: string[],
  confine: (inner: string[], shared: string) => string[],
): string[] {
  // Not TMPDIR: that may be too long for a socket's 108 bytes, or be visible in another sandbox.
  const shared = `/tmp/pitwall-net-${randomBytes(6).toString('hex')}`;
  const orders: BridgeOrders = { ports: [...loopbackPorts(network)], serves: network.serves };
  const inner = withoutNodeVariables([...programCommand('bridge'), shared, JSON.stringify(orders), ...argv]);
  return withProxy({ ...network, shared }, confine(inner, shared));
}

/** Enough by itself on macOS, which has no network namespace: Seatbelt allows only loopback, where the proxy listens. */
export const withProxy = (orders: ProxyOrders, confined: string[]): string[] =>
  withoutNodeVariables([...programCommand('proxy'), JSON.stringify(orders), ...confined]);
