import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import type { Failure } from '../../base/contract.ts';
import { messageOf } from '../../base/errors.ts';
import { findProgram } from '../../exec/find-program.ts';
import { launch } from '../../exec/launch.ts';
import { classify } from '../failures.ts';

const AUTH_REQUIRED = -32000;
const STDERR_KEPT = 1000;
const LAST_WORDS_MS = 1000;

export interface Session {
  agent: acp.ClientContext;
  sessionId: string;
  version?: string;
  options: acp.SessionConfigOption[];
}

/** Starts the agent, opens a session in the current folder and uses it. Whatever goes wrong is a failure. */
export async function withSession<T>(
  [program = '', ...args]: string[],
  client: acp.ClientApp,
  use: (session: Session) => Promise<T>,
): Promise<T | { kind: 'failure'; failure: Failure }> {
  const failed = (failure: Failure) => ({ kind: 'failure', failure }) as const;
  if (!findProgram(program))
    return failed({ class: 'not-installed', message: `The program "${program}" was not found.` });
  const child = launch({ argv: [program, ...args] });
  const closed = once(child, 'close').catch(() => {});
  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  const stream = acp.ndJsonStream(
    Writable.toWeb(child.stdin as Writable),
    Readable.toWeb(child.stdout as Readable) as ReadableStream<Uint8Array>,
  );
  try {
    return await client.connectWith(stream, async (agent) => {
      const { agentInfo } = await agent.request('initialize', {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientCapabilities: {},
      });
      const { sessionId, configOptions } = await agent.request('session/new', { cwd: process.cwd(), mcpServers: [] });
      return use({ agent, sessionId, version: agentInfo?.version, options: configOptions ?? [] });
    });
  } catch (error) {
    if (error instanceof acp.RequestError) {
      const { code, message, data } = error;
      return failed(
        code === AUTH_REQUIRED ? { class: 'login', message } : classify({ message, body: JSON.stringify(data) }),
      );
    }
    await Promise.race([closed, sleep(LAST_WORDS_MS)]);
    const ending = child.exitCode === null ? messageOf(error) : `It exited with status ${child.exitCode}`;
    return failed({ class: 'crash', message: [ending, stderr.trim()].filter(Boolean).join(': ') });
  }
}

/** The agent's setting for the model or the effort, with the values that it takes. */
export function choiceOf(options: acp.SessionConfigOption[], category: 'model' | 'thought_level') {
  const option = options.find((each) => (each.category ?? each.id) === category);
  if (option?.type !== 'select') return undefined;
  const values = option.options
    .flatMap((each) => ('options' in each ? each.options : [each]))
    .map(({ value }) => value);
  return { configId: option.id, values };
}
