// The user's own proxy, where their variables name one.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { BlockList, isIP, type Socket } from 'node:net';
import { unescape as decode } from 'node:querystring';
import { splitHost } from '../../config/access.ts';
import type { Env } from '../../exec/environment.ts';
import { bare, type HostPort } from './rules.ts';
import { dial, quiet } from './sockets.ts';
import { nodeVariables } from './variables.ts';

export function upstreamFor(target: HostPort, scheme: 'http' | 'https', env: Env): URL | undefined {
  const named = (name: string) => env[name] || env[name.toUpperCase()];
  const value = named(`${scheme}_proxy`) || named('all_proxy');
  const exceptions = (named('no_proxy') ?? '').toLowerCase().split(/[\s,]+/);
  if (!value || exceptions.some((entry) => isExcepted(target, entry))) return undefined;
  const url = value.includes('://') ? value : `http://${value}`;
  // The value may hold a password, so the message leaves it out.
  if (!/^https?:/i.test(url) || !URL.canParse(url)) throw new Error("the user's own proxy is no http or https URL");
  return new URL(url);
}

export async function dialUpstream({ hostname, port, protocol }: URL): Promise<Socket> {
  const isSecure = protocol === 'https:';
  const socket = dial({ host: bare(hostname), port: Number(port || (isSecure ? 443 : 80)) });
  await once(socket, 'connect');
  return isSecure ? secure(socket, hostname) : socket;
}

export function loginTo({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { 'Proxy-Authorization': `Basic ${Buffer.from(decode(`${username}:${password}`)).toString('base64')}` };
}

export async function tunnelThrough(upstream: URL, { name, port }: HostPort): Promise<Socket> {
  const socket = await dialUpstream(upstream);
  const path = `${name}:${port}`;
  const headers = { Host: path, ...loginTo(upstream) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [{ statusCode }, , head] = await once(asking, 'connect');
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`the user's own proxy answered ${statusCode}`);
  }
  socket.unshift(head);
  return socket;
}

export async function secure(socket: Socket, name: string): Promise<Socket> {
  const tls = await import('node:tls');
  const extra = nodeVariables().NODE_EXTRA_CA_CERTS;
  const ca = extra ? [...tls.rootCertificates, readFileSync(extra, 'utf8')] : undefined;
  const host = bare(name);
  const secured = quiet(tls.connect({ socket, host, servername: isIP(host) ? undefined : host, ca }));
  await once(secured, 'secureConnect');
  return secured;
}

function isExcepted({ name, port }: HostPort, entry: string): boolean {
  if (entry === '*' || entry === bare(name)) return true;
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  const version = isIP(network);
  if (version) {
    if (version !== isIP(bare(name)) || Number(bits) > (version === 4 ? 32 : 128)) return false;
    const [range, family] = [new BlockList(), version === 4 ? 'ipv4' : 'ipv6'] as const;
    range.addSubnet(network, Number(bits), family);
    return range.check(bare(name), family);
  }
  const host = splitHost(entry.replace(/^\*?\./, ''));
  return (host.port ?? port) === port && (name === host.name || name.endsWith(`.${host.name}`));
}
