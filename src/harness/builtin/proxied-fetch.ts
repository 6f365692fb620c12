// Node 20's fetch ignores the proxy variables.
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { isLoopback } from '../../config/hosts.ts';
import type { Target } from '../../sandbox/network/rules.ts';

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
  const reply = await untilAborted(send(asked, signal, target, proxy), signal).catch((cause) => {
    // The form in which fetch reports a failure of the network.
    throw signal.aborted ? signal.reason : new TypeError('fetch failed', { cause });
  });
  const { statusCode: status = 502, statusMessage: statusText, headersDistinct } = reply;
  const headers = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
    name,
    values.join(', '),
  ]);
  const body = BODILESS.includes(status) ? null : (Readable.toWeb(reply) as ReadableStream);
  return new Response(body, { status, statusText, headers });
};

async function send(asked: Request, signal: AbortSignal, target: Target, proxy: URL): Promise<IncomingMessage> {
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

/** A proxy may never answer the request for a tunnel. */
const untilAborted = <T>(work: Promise<T>, signal: AbortSignal): Promise<T> =>
  new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
