// A service's port, on both sides of the sandbox. Each connection is dialled from inside.
import type { Server, Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { socketIn, tell } from './control.ts';
import { LOOPBACK } from './rules.ts';
import { acceptOn, dial, dialAny, splice, spliceLater } from './sockets.ts';

const POLL_MS = 50;

/** Outside: gives what opens and closes the machine's port. `ask` has the bridge dial for a client. */
export async function publish(
  port: number,
  shared: string,
  ask: () => void,
): Promise<(isUp: boolean) => Promise<void>> {
  const waiting: Socket[] = [];
  await acceptOn(socketIn(shared, 'served'), (socket) => {
    const client = waiting.shift();
    if (client) splice(client, socket);
    else socket.destroy();
  });
  let server: Promise<Server> | undefined;
  return async (isUp) => {
    if (isUp) {
      server ??= acceptOn({ host: '127.0.0.1', port }, (client) => {
        waiting.push(client);
        ask();
      });
      await server;
    } else {
      const closing = server;
      server = undefined;
      (await closing)?.close();
    }
  };
}

/** Inside: tells the proxy when the service listens, and gives what connects one client to it. */
export function offer(port: number, shared: string, control: Socket): () => void {
  let isUp = false;
  const watch = async () => {
    while (!(await listens(port))) await sleep(POLL_MS);
    isUp = true;
    tell(control, 'up');
  };
  void watch();
  return () => {
    const service = dialAny(LOOPBACK, port);
    spliceLater(dial(socketIn(shared, 'served')), service);
    service.catch(() => {
      if (!isUp) return;
      isUp = false;
      tell(control, 'down');
      void watch();
    });
  };
}

async function listens(port: number): Promise<boolean> {
  const socket = await dialAny(LOOPBACK, port).catch(() => undefined);
  if (!socket) return false;
  // TCP connects a socket to itself if it happens to be given the port that it dials.
  const isItself = socket.localPort === port;
  if (isItself) socket.resetAndDestroy();
  else socket.resume().end();
  return !isItself;
}
