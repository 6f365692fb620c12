// A forge's REST API over any transport: pages, limits, and what each refusal means.

import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { stringsIn, tableAt } from '../base/data.ts';
import { orUndefined } from '../base/errors.ts';
import { oneLine } from '../base/text.ts';
import { ForgeError } from './forge.ts';

export interface Request {
  method: 'GET' | 'POST' | 'PATCH' | 'PUT';
  path: string;
  body?: object;
  /** Its reply is a log, with whatever codes a terminal was sent. */
  isLog?: boolean;
}

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

export interface Transport {
  host: string;
  /** What the user does about a login that has gone. */
  loginAdvice: string;
  /** The query that asks for the longest pages. */
  pageSize: string;
  /** It does not always say that a page follows, so a list is read until a page brings nothing new. */
  hidesPages?: boolean;
  msBetweenWrites?: number;
  send(request: Request): Promise<Reply>;
}

export const TIMEOUT_MS = 60_000;
const MAX_PAGES = 100;
const UNSTATED_LIMIT_MS = 60_000;
const LONGEST_LIMIT_MS = 3_600_000;

let lastWriteAt = 0;

export class Api {
  requests = 0;

  constructor(readonly transport: Transport) {}

  async get<Value>(schema: z.ZodType<Value>, path: string): Promise<Value> {
    return this.#parse(schema, await this.#send({ method: 'GET', path }), path);
  }

  /** `key` names the list in a reply that is an object. */
  async list<Value>(entry: z.ZodType<Value>, path: string, key?: string): Promise<Value[]> {
    const { pageSize, hidesPages, host } = this.transport;
    const schema = z.preprocess((reply) => (key ? tableAt(reply)[key] : reply) ?? [], z.array(entry));
    const all: Value[] = [];
    for (let page = 1, before = ''; page <= MAX_PAGES; page++) {
      const paged = `${path}${path.includes('?') ? '&' : '?'}${pageSize}&page=${page}`;
      const reply = await this.#send({ method: 'GET', path: paged });
      const entries = reply.text === before ? [] : this.#parse(schema, reply, path);
      all.push(...entries);
      before = reply.text;
      const follows = reply.headers.get('link')?.includes('rel="next"') || reply.headers.get('x-next-page');
      if (!(follows || (hidesPages && entries.length > 0))) return all;
    }
    throw new ForgeError(`${host} has more than ${MAX_PAGES} pages of ${path}.`);
  }

  /** Empty if it has expired or may not be read. */
  async log(path: string): Promise<string> {
    return (await unless([403, 404, 410], this.#send({ method: 'GET', path, isLog: true })))?.text ?? '';
  }

  async call<Value>(schema: z.ZodType<Value>, method: Request['method'], path: string, body: object): Promise<Value> {
    await sleep(Math.max(0, lastWriteAt + (this.transport.msBetweenWrites ?? 0) - Date.now()));
    const reply = await this.#send({ method, path, body }).finally(() => {
      lastWriteAt = Date.now();
    });
    return this.#parse(schema, reply, path);
  }

  async write(method: Request['method'], path: string, body: object): Promise<void> {
    await this.call(z.unknown(), method, path, body);
  }

  async #send(request: Request): Promise<Reply> {
    this.requests += 1;
    const reply = await this.transport.send(request);
    if (reply.status >= 300) throw refusal(this.transport, request, reply);
    return reply;
  }

  #parse<Value>(schema: z.ZodType<Value>, { text }: Reply, path: string): Value {
    const { host } = this.transport;
    const value: unknown = orUndefined(() => JSON.parse(text));
    // Such as the page of a proxy or of a hotel's network.
    if (value === undefined) throw new ForgeError(`${host} did not answer in JSON.`, { passes: true });
    const { success, data, error } = schema.safeParse(value);
    if (success) return data;
    throw new ForgeError(`${host}'s reply to ${path} cannot be read: ${oneLine(z.prettifyError(error), 300)}`);
  }
}

/** Nothing if the forge answers with one of these. */
export const unless = <Value>(statuses: number[], reply: Promise<Value>): Promise<Value | undefined> =>
  reply.catch((error: unknown) => {
    if (error instanceof ForgeError && statuses.includes(error.about.status ?? 0)) return undefined;
    throw error;
  });

function refusal({ host, loginAdvice }: Transport, { method, path }: Request, reply: Reply): ForgeError {
  const { status, headers, text } = reply;
  const { message, error, errors } = tableAt(orUndefined(() => JSON.parse(text)));
  const said = oneLine(stringsIn([message, error, errors]).join(' '), 400);
  const isSpent = headers.get('x-ratelimit-remaining') === '0';
  if (status === 429 || (status === 403 && (isSpent || headers.has('retry-after') || /rate limit/i.test(said))))
    return new ForgeError(`${host} limits the rate of requests.`, { passes: true, retryAt: endOfLimit(headers) });
  if (status >= 500 || status === 408) return new ForgeError(`${host} is not working (${status}).`, { passes: true });
  if (status === 401) return new ForgeError(`${host} does not accept your login. ${loginAdvice}`, { status });
  return new ForgeError(`${host} refused ${method} ${path.replace(/\?.*/, '')} (${status}).\n${said}`, { status });
}

function endOfLimit(headers: Headers): number {
  const now = Date.now();
  const after = Number(headers.get('retry-after')) * 1000;
  const reset = headers.get('x-ratelimit-remaining') === '0' ? Number(headers.get('x-ratelimit-reset')) * 1000 : 0;
  return Math.min(after > 0 ? now + after : reset > now ? reset : now + UNSTATED_LIMIT_MS, now + LONGEST_LIMIT_MS);
}
