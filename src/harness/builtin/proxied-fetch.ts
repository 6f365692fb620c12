// Node 20's fetch ignores the proxy variables.
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { aborted } from 'node:util';
import { isLoopback } from '../../config/access.ts';
import type { HostPort } from '../../sandbox/network/rules.ts';

const BODILESS = [204, 205, 304];

/** A proxy is never asked for this machine's own ports. Through one, a redirect is not followed. */
export const proxiedFetch: typeof fetch = async (input, init) => {
  const url = new URL(input instanceof Request ? input.url : input);
  const isSecure = url.protocol === 'https:';
  const target = { name: url.hostname, port: Number(url.port || (isSecure ? 443 : 80)) };
  const { upstreamFor } = await import('../../sandbox/network/upstream.ts');
  const proxy = !isLoopback(target.name) && upstreamFor(target, isSecure ? 'https' : 'http', process.env);
  if (!proxy) return fetch(input, init);
  const asked = new Request(input, init);
  const signal = init?.signal ?? asked.signal;
  const sending = send(asked, signal, target, proxy);
  // A proxy may never answer the request for a tunnel.
  const givenUp = aborted(signal, sending).then(() => Promise.reject(signal.reason));
  const reply = await Promise.race([sending, givenUp]).catch((cause) => {
    // The form in which fetch reports a failure of the network.
    throw signal.aborted ? signal.reason : new TypeError('fetch failed', { cause });
  });
  const { statusCode: status = 502, statusMessage: statusText, headersDistinct } = reply;
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value) => [name, value]),
  );
  const body = BODILESS.includes(status) ? null : (Readable.toWeb(reply) as ReadableStream);
  return new Response(body, { status, statusText, headers });
};

async function send(asked: Request, signal: AbortSignal, target: HostPort, proxy: URL): Promise<IncomingMessage> {
  const [{ request }, { dialUpstream, loginTo, secure, tunnelThrough }] = await Promise.all([
    import('node:http'),
    import('../../sandbox/network/upstream.ts'),
  ]);
  const { protocol, host, origin, pathname, search } = new URL(asked.url);
  const isSecure = protocol === 'https:';
  const body = Buffer.from(await asked.arrayBuffer());
  // Many proxies tunnel only to port 443.
  const socket = isSecure ? await secure(await tunnelThrough(proxy, target), target.name) : await dialUpstream(proxy);
  const path = `${isSecure ? '' : origin}${pathname}${search}`;
  const headers = { ...Object.fromEntries(asked.headers), host, ...(!isSecure && loginTo(proxy)) };
  return new Promise((resolve, reject) => {
    request({ method: asked.method, path, headers, signal, createConnection: () => socket }, resolve)
      .on('error', reject)
      .end(body);
  });
}
