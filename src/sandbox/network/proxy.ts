// The HTTP proxy: tunnels, and plain requests.
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { messageOf } from '../../base/errors.ts';
import type { ClosedNetwork } from './closed.ts';
import { HostRefused, refusalReporter } from './refusals.ts';
import { type NetworkRoute, routeTo } from './route.ts';
import { type HostPort, parseHostPort } from './rules.ts';
import { dialAny, quiet, splice } from './sockets.ts';
import { dialUpstream, loginTo, secure, tunnelThrough } from './upstream.ts';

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
