// `proxy.js ORDERS COMMAND…` runs a confined command, and is its only way to the network for as long as it lives.
import type { AddressInfo } from 'node:net';
import { describeError } from '../../base/error-log.ts';
import { messageOf } from '../../base/errors.ts';
import type { ProxyOrders } from './closed.ts';
import { type Ending, exitAs, SIGNALS, startCommand } from './command.ts';
import { say } from './control.ts';
import { inNamespace } from './outside.ts';
import { createProxy } from './proxy.ts';
import { listen } from './sockets.ts';
import { proxyVariables } from './variables.ts';

const [json = '', ...confined] = process.argv.slice(2);
const orders: ProxyOrders = JSON.parse(json);

// Hours of work must not be lost to one connection.
process.on('uncaughtException', (error) => say(`Pitwall's proxy dropped a connection: ${describeError(error)}`));

exitAs(
  await (orders.shared ? inNamespace(orders, orders.shared, confined) : onLoopback()).catch((error) => {
    say(`Pitwall's proxy could not start: ${messageOf(error)}`);
    return 126;
  }),
);

async function onLoopback(): Promise<Ending> {
  const server = await listen(createProxy(orders), { host: '127.0.0.1', port: 0 });
  for (const name of SIGNALS) process.on(name, () => command.signal(name));
  const command = startCommand(confined, proxyVariables((server.address() as AddressInfo).port, process.env));
  return command.ended;
}
