// `proxy.js ORDERS COMMAND…` runs a confined command, and is its only way to the network for as long as it lives.
import { chmodSync, mkdtempSync, readdirSync, rmdirSync, unlinkSync } from 'node:fs';
import type { AddressInfo, Socket } from 'node:net';
import { join } from 'node:path';
import { describeError } from '../../base/error-log.ts';
import { messageOf } from '../../base/errors.ts';
import { launchProcess } from '../../exec/launch.ts';
import type { ClosedNetwork, ProxyOrders } from './closed.ts';
import { type Ending, endingIn, exitAs, SIGNALS, startCommand } from './command.ts';
import { onMessage, socketIn, tell, tellStderr } from './control.ts';
import { createProxy } from './proxy.ts';
import { loopbackPorts } from './rules.ts';
import { publish } from './service-port.ts';
import { acceptOn, dialAny, drained, listen, spliceLater } from './sockets.ts';
import { proxyVariables, withoutProxies } from './variables.ts';

const [json = '', ...confined] = process.argv.slice(2);
const orders: ProxyOrders = JSON.parse(json);

// Hours of work must not be lost to one connection.
process.on('uncaughtException', (error) => tellStderr(`Pitwall's proxy dropped a connection: ${describeError(error)}`));

exitAs(
  await (orders.shared ? inNamespace(orders, orders.shared, confined) : onLoopback()).catch((error) => {
    tellStderr(`Pitwall's proxy could not start: ${messageOf(error)}`);
    return 126;
  }),
);

async function onLoopback(): Promise<Ending> {
  const server = await listen(createProxy(orders), { host: '127.0.0.1', port: 0 });
  for (const name of SIGNALS) process.on(name, () => command.signal(name));
  const command = startCommand(confined, proxyVariables((server.address() as AddressInfo).port, process.env));
  return command.ended;
}

// The proxy's side of a sandbox that has a network namespace.

/** `name` stands for the folder of sockets in the command line. */
async function inNamespace(network: ClosedNetwork, name: string, confined: string[]): Promise<Ending> {
  // Only this user can open it, and nothing can have been put there before.
  const shared = mkdtempSync(`${name}-`);
  const argv = confined.map((word) => word.replaceAll(name, shared));
  return runBridged(network, shared, argv).finally(() => removeSharedFolder(shared));
}

async function runBridged(network: ClosedNetwork, shared: string, confined: string[]): Promise<Ending> {
  let control: Socket | undefined;
  let bridgeGone: Promise<unknown> | undefined;
  let ending: Ending | undefined;
  let hasFailed = false;

  // bubblewrap passes no signal on: it dies, and leaves the command running. So they go by way of the bridge.
  const early: NodeJS.Signals[] = [];
  const signal = (name: NodeJS.Signals) => (control ? tell(control, name) : early.push(name));
  for (const name of SIGNALS) process.on(name, () => signal(name));

  await listen(createProxy(network), socketIn(shared, 'proxy'));
  for (const [port, addresses] of loopbackPorts(network))
    await acceptOn(socketIn(shared, port), (client) => spliceLater(client, dialAny(addresses, port)));
  const { serves } = network;
  const setUp = serves ? await publish(serves, shared, () => control && tell(control, 'client')) : undefined;
  const cannotServe = (error: unknown) => {
    tellStderr(`Pitwall's sandbox cannot open the service's port ${serves}: ${messageOf(error)}`);
    hasFailed = true;
    signal('SIGTERM');
  };

  await acceptOn(socketIn(shared, 'control'), (socket) => {
    // The bridge connects before it starts the command.
    if (control) return void socket.destroy();
    control = socket;
    bridgeGone = new Promise((resolve) => socket.once('close', resolve));
    onMessage(socket, (message) => {
      if (message === 'up' || message === 'down') setUp?.(message === 'up').catch(cannotServe);
      else ending = endingIn(message);
    });
    for (const name of early) signal(name);
  });

  const ofSandbox = await startCommand(confined, withoutProxies(process.env)).ended;
  // The command may still be cleaning up, and need the network for it.
  await bridgeGone;
  await drained();
  return hasFailed ? 1 : (ending ?? ofSandbox);
}

async function removeSharedFolder(folder: string): Promise<void> {
  try {
    chmodSync(folder, 0o700);
    for (const name of readdirSync(folder)) unlinkSync(join(folder, name));
    rmdirSync(folder);
  } catch {
    // The command made a folder there. Node's `rm` walks by path, and would follow a link swapped in meanwhile.
    await launchProcess({ argv: ['/bin/rm', '-rf', folder] }, { stdio: 'ignore' });
  }
}
