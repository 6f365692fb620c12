import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../base/errors.ts';

interface ChatMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | null;
}

/** One reply of the model. */
export interface ModelTurn {
  say?: string;
  calls?: [tool: string, input: object][];
  /** In place of a reply, the provider refuses with these words until later in the day. */
  refusal?: string;
}

export type Script = (messages: ChatMessage[], model: string) => ModelTurn;

const REFUSAL_SECONDS = 3 * 3600;
const CHARACTERS_PER_TOKEN = 4;
/** How long a reply takes to start, and a tool call to be written, counted in words. */
const PAUSE_WORDS = 4;

/** Serves a script on loopback as streamed OpenAI chat completions, taking `wordMs` for each word. */
export async function serveScript(script: Script, wordMs: number) {
  const server = createServer(async (request, response) => {
    try {
      const body = (await json(request)) as { messages: ChatMessage[]; model: string };
      const turn = script(body.messages, body.model);
      if (!turn.refusal) return await stream(response, turn, body, wordMs);
      response.writeHead(429, { 'retry-after': String(REFUSAL_SECONDS) });
      response.end(JSON.stringify({ error: { message: turn.refusal } }));
    } catch (error) {
      response.statusCode = 400;
      response.end(JSON.stringify({ error: { message: messageOf(error) } }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function stream(response: ServerResponse, turn: ModelTurn, request: { messages: ChatMessage[] }, wordMs: number) {
  const { say = '', calls = [] } = turn;
  const send = (chunk: object) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  const pause = (words: number) => (wordMs > 0 ? delay(words * wordMs, undefined, { ref: false }) : undefined);
  response.writeHead(200, { 'content-type': 'text/event-stream' });

  await pause(PAUSE_WORDS);
  for (const content of say.match(/\S+\s*/g) ?? []) {
    send({ choices: [{ delta: { content } }] });
    await pause(1);
  }
  for (const [index, [name, input]] of calls.entries()) {
    await pause(PAUSE_WORDS);
    const id = `call_${request.messages.length}_${index}`;
    const call = { index, id, function: { name, arguments: JSON.stringify(input) } };
    send({ choices: [{ delta: { tool_calls: [call] } }] });
  }
  const [sent, written] = [tokensIn(request), tokensIn(turn)];
  send({
    choices: [{ delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens: sent, completion_tokens: written, total_tokens: sent + written },
  });
  response.end('data: [DONE]\n\n');
}

const tokensIn = (value: object): number => Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);
