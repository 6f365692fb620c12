import { once } from 'node:events';
import { connect, createServer, type ListenOptions, type NetConnectOpts, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

const DRAIN_MS = 250;
const ATTEMPT_MS = 500;
/** A Unix socket refuses what its queue cannot hold, and an install opens many connections at once. */
const BACKLOG = 4096;

const joined = new Set<Duplex>();

/** A broken connection shows as its `close`. */
export const quiet = <Stream extends Duplex>(stream: Stream): Stream => stream.on('error', () => {});

export async function listen(server: Server, where: ListenOptions): Promise<Server> {
  await once(server.listen({ backlog: BACKLOG, ...where }), 'listening');
  return server.on('error', () => {});
}

export const acceptOn = (where: ListenOptions, accept: (socket: Socket) => void): Promise<Server> =>
  listen(
    createServer({ allowHalfOpen: true, noDelay: true }, (socket) => accept(quiet(socket))),
    where,
  );

export const dial = (where: NetConnectOpts): Socket => quiet(connect({ allowHalfOpen: true, noDelay: true, ...where }));

/** Connects to the first of these addresses that answers. No name is looked up, so what was checked is what is used. */
export async function dialAny(addresses: string[], port: number): Promise<Socket> {
  const sockets: Socket[] = [];
  const attempts: Promise<Socket>[] = [];
  for (const host of addresses) {
    const socket = dial({ host, port });
    const attempt = once(socket, 'connect').then(() => socket);
    sockets.push(socket);
    attempts.push(attempt);
    // One that is silent, as IPv6 often is, goes on trying beside the next.
    if (await Promise.race([attempt.catch(() => undefined), sleep(ATTEMPT_MS, undefined, { ref: false })])) break;
  }
  const winner = await Promise.any(attempts).catch(({ errors }: AggregateError) => Promise.reject(errors[0]));
  for (const socket of sockets) if (socket !== winner) socket.destroy();
  return winner;
}

/** Passes bytes both ways. Either side may stop sending and still be answered. */
export function splice(one: Duplex, other: Duplex): void {
  pour(one, other);
  pour(other, one);
}

function pour(from: Duplex, to: Duplex): void {
  const closed = () => {
    joined.delete(from);
    // With nobody left to read it, what `to` sends is dropped. What it is still owed is written first.
    to.resume().end(() => to.destroy());
  };
  if (from.destroyed) closed();
  else {
    joined.add(from);
    from.once('close', closed).pipe(to);
  }
}

/** Joins a client to a connection that is still being made, or drops it. */
export function spliceLater(client: Socket, connecting: Promise<Socket>): void {
  if (!client.destroyed) joined.add(client.once('close', () => joined.delete(client)));
  connecting.then(
    (socket) => splice(client, socket),
    () => client.destroy(),
  );
}

/** A command may end the moment it has written. This gives those last bytes time to pass. */
export async function drained(): Promise<void> {
  const deadline = performance.now() + DRAIN_MS;
  do await sleep(1);
  while (joined.size > 0 && performance.now() < deadline);
}
