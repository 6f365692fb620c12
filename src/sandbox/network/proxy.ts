// The HTTP proxy: tunnels, and plain requests.
import { lookup } from 'node:dns/promises';
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import { BlockList, isIP, isIPv6, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../base/errors.ts';
import { isLoopback } from '../../config/access.ts';
import type { ClosedNetwork } from './closed.ts';
import { HostRefused, refusalReporter } from './refusals.ts';
import { bare, type HostPort, isListed, loopbackPorts, parseHostPort } from './rules.ts';
import { dialAny, quiet, splice } from './sockets.ts';
import { dialUpstream, loginTo, secure, tunnelThrough, upstreamFor } from './upstream.ts';

/** These concern one connection. Node frames a body anew by its Transfer-Encoding, and answers Expect itself. */
const NOT_PASSED_ON = /^(host|connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/i;
const MAX_HEADER_BYTES = 256 * 1024;

class BadRequest extends Error {}

export function createProxy(network: ClosedNetwork): Server {
  const report = refusalReporter(network.refusedLog);
  const answerTo = (error: unknown): [status: number, text: string] => {
    if (error instanceof HostRefused) {
      report(error);
      return [403, error.message];
    }
    if (error instanceof BadRequest) return [400, "Pitwall's proxy takes CONNECT host:port, or a whole http URL"];
    return [502, `Pitwall's proxy could not connect: ${messageOf(error).replace(/[^ -~]+/g, ' ')}`];
  };

  // An upload may take any time.
  return createServer({ requestTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES })
    .on('connect', ({ url = '' }, client, head) =>
      tunnel(url, quiet(client), head, network).catch((error) => {
        const [status, text] = answerTo(error);
        const headers = `Content-Type: text/plain\r\nContent-Length: ${text.length + 2}\r\nConnection: close`;
        client.resume().end(`HTTP/1.1 ${status} ${text}\r\n${headers}\r\n\r\n${text}.\n`);
      }),
    )
    .on('request', (asked, answer) =>
      forward(asked, answer, network).catch((error) => {
        if (answer.headersSent) return void answer.destroy();
        const [status, text] = answerTo(error);
        answer.writeHead(status, text, { 'Content-Type': 'text/plain', Connection: 'close' }).end(`${text}.\n`);
      }),
    );
}

async function tunnel(authority: string, client: Duplex, head: Buffer, network: ClosedNetwork): Promise<void> {
  const target = parseHostPort(authority);
  if (!target) throw new BadRequest();
  client.unshift(head);
  const socket = await open(await routeTo(target, 'https', network), target);
  client.write('HTTP/1.1 200 Connection established\r\n\r\n');
  splice(client, socket);
}

async function forward(asked: IncomingMessage, answer: ServerResponse, network: ClosedNetwork): Promise<void> {
  const [whole = '', origin = '', rest = ''] = /^(https?:\/\/[^/?#\\]+)([/?].*)?$/i.exec(asked.url ?? '') ?? [];
  if (!whole || !URL.canParse(origin)) throw new BadRequest();
  const url = new URL(origin);
  // Some clients, such as axios, leave TLS to the proxy.
  const isSecure = url.protocol === 'https:';
  const target = parseHostPort(`${url.hostname}:${url.port || (isSecure ? 443 : 80)}`);
  if (!target) throw new BadRequest();

  const route = await routeTo(target, isSecure ? 'https' : 'http', network);
  // Many proxies tunnel only to port 443.
  const relay = !isSecure && 'upstream' in route ? route.upstream : undefined;
  const plain = await (relay ? dialUpstream(relay) : open(route, target));
  if (answer.destroyed) return void plain.destroy();
  answer.once('close', () => plain.destroy());
  const socket = isSecure ? await secure(plain, target.name) : plain;

  const path = `${relay ? url.origin : ''}${rest.startsWith('/') ? '' : '/'}${rest}`;
  // The Host is the one that was checked, since a server may hold other sites too.
  const own = Object.entries({ Host: url.host, Connection: 'close', ...(relay && loginTo(relay)) }).flat();
  const headers = [...own, ...passedOn(asked)];
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method: asked.method, path, headers, maxHeaderSize: MAX_HEADER_BYTES };
    const sent = request({ ...options, createConnection: () => socket }, resolve);
    asked.pipe(sent.on('error', reject).on('close', () => reject(new Error('the server hung up'))));
  });
  answer.writeHead(reply.statusCode ?? 502, reply.statusMessage, passedOn(reply, /^transfer-encoding$/i));
  answer.flushHeaders();
  pipeline(reply, answer, () => {});
}

const open = (route: NetworkRoute, target: HostPort): Promise<Socket> =>
  'upstream' in route ? tunnelThrough(route.upstream, target) : dialAny(route.addresses, target.port);

const passedOn = ({ rawHeaders }: IncomingMessage, dropped?: RegExp): string[] =>
  rawHeaders.filter((_, at) => {
    const name = rawHeaders[at - (at % 2)] ?? '';
    return !NOT_PASSED_ON.test(name) && !dropped?.test(name);
  });

// Decides whether a connection may be made, and by which way.

type NetworkRoute = { addresses: string[] } | { upstream: URL };

/** Behind a proxy, the machine may have no name server that answers. */
const LOOKUP_MS = 500;

const THIS_MACHINE = ranges('127.0.0.0/8', '0.0.0.0/8', '::/127');
/** Where a cloud machine is handed its credentials. */
const LINK_LOCAL = ranges('169.254.0.0/16', 'fe80::/10');

/** Rejects with a `HostRefused` if the list does not allow it. */
async function routeTo(target: HostPort, scheme: 'http' | 'https', network: ClosedNetwork): Promise<NetworkRoute> {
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
