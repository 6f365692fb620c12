// An ACP agent that reports running the commands in its arguments, writes src/a.txt and passes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

acp
  .agent({ name: 'test' })
  .onRequest('initialize', () => ({ protocolVersion: acp.PROTOCOL_VERSION }))
  .onRequest('session/new', () => ({ sessionId: 'one' }))
  .onRequest('session/prompt', async ({ params: { sessionId }, client }) => {
    const say = (sessionUpdate, fields) =>
      client.notify('session/update', { sessionId, update: { sessionUpdate, ...fields } });
    for (const command of process.argv.slice(2)) {
      const call = { toolCallId: command, title: 'Run', kind: 'execute', status: 'completed', rawInput: { command } };
      await say('tool_call', call);
    }
    mkdirSync('src', { recursive: true });
    writeFileSync('src/a.txt', 'a\n');
    const text = JSON.stringify({
      verdict: 'pass',
      summary: 'Done.',
      evidence: [{ id: 'S1.D1', ref: 'src/a.txt', note: '' }],
    });
    await say('agent_message_chunk', { content: { type: 'text', text } });
    return { stopReason: 'end_turn' };
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
