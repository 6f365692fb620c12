// `bridge.js SHARED ORDERS COMMAND…` runs inside the sandbox, and leads ports of its loopback to the proxy's sockets.
import { once } from 'node:events';
import { readableStack } from '../../base/error-log.ts';
import { messageOf } from '../../base/errors.ts';
import type { BridgeOrders } from './closed.ts';
import { type Ending, SIGNALS, shellStatus, startCommand } from './command.ts';
import { onMessage, socketIn, tell, tellStderr } from './control.ts';
import { LOOPBACK } from './rules.ts';
import { offer } from './service-port.ts';
import { acceptOn, dial, drained, splice } from './sockets.ts';
import { proxyVariables } from './variables.ts';

/** Above the ports that Linux hands out, one of which a service or a test may have been promised. */
const FIRST_PROXY_PORT = 61080;
const SAME_SIGNAL_MS = 200;

const [shared = '', json = '', ...argv] = process.argv.slice(2);
const { ports, serves }: BridgeOrders = JSON.parse(json);

// A worker that clears up with `killall node` keeps its network.
process.title = 'pitwall-bridge';

// Pitwall's own log is hidden in here, so the stack goes to the command's.
process.once('uncaughtException', (error) => {
  tellStderr(`Pitwall's sandbox failed: ${readableStack(error)}`);
  process.exit(126);
});

// A signal that reaches the bridge went to the whole run. Many programs take a second as "stop cleaning up".
const seenAt = new Map<string, number>();
for (const name of SIGNALS) process.on(name, () => seenAt.set(name, performance.now()));

const ending = await run().catch((error) => {
  tellStderr(`Pitwall's sandbox could not reach its proxy: ${messageOf(error)}`);
  return 126;
});
process.exit(shellStatus(ending));

async function run(): Promise<Ending> {
  const control = dial(socketIn(shared, 'control'));
  await once(control, 'connect');
  for (const [port, addresses] of ports) await leadOut(port, addresses);
  let proxyPort = FIRST_PROXY_PORT;
  while (proxyPort === serves || ports.some(([port]) => port === proxyPort)) proxyPort++;
  await lead('127.0.0.1', proxyPort, 'proxy');

  const command = startCommand(argv, proxyVariables(proxyPort, process.env));
  // The command was not there to get these.
  for (const name of SIGNALS) if (seenAt.has(name)) command.signal(name);
  const connectClient = serves ? offer(serves, shared, control) : undefined;
  const passOn = (name: NodeJS.Signals) => {
    const since = performance.now() - SAME_SIGNAL_MS;
    setTimeout(() => (seenAt.get(name) ?? -Infinity) < since && command.signal(name), SAME_SIGNAL_MS);
  };
  onMessage(control, (message) => (message === 'client' ? connectClient?.() : passOn(message as NodeJS.Signals)));
  // The proxy was killed, and nobody waits for the command any more.
  control.once('close', () => command.signal('SIGTERM'));

  const ending = await command.ended;
  await drained();
  tell(control, ending);
  return ending;
}

async function leadOut(port: number, addresses: string[]): Promise<void> {
  const hosts = [...new Set([...LOOPBACK, ...addresses])];
  // The machine may have no IPv6, so only the first address counts.
  const [first] = await Promise.allSettled(hosts.map((host) => lead(host, port, port)));
  if (first?.status === 'rejected')
    tellStderr(`In Pitwall's sandbox, localhost:${port} is open only through the proxy: ${messageOf(first.reason)}`);
}

function lead(host: string, port: number, to: 'proxy' | number): Promise<unknown> {
  return acceptOn({ host, port }, (client) => splice(client, dial(socketIn(shared, to))));
}
