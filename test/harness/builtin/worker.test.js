import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventsOf, makeLane, PASSED, SUBMIT, serve, startWorker } from './support.js';

const lastOf = (request) => request.messages.at(-1).content;

test('streams its text, tools, todos and usage, then exits with stdin still open', async () => {
  const lane = makeLane({ 'AGENTS.md': 'Indent with tabs.' });
  const todos = [{ text: 'Write it', status: 'doing' }];
  const usage = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 200 } };
  const calls = [
    ['todo', { todos }],
    ['write', { path: 'a.txt', content: 'a\n' }],
  ];
  const provider = { contextWindow: 50_000, prices: { m: { input: 10, output: 100, cached: 1 } } };
  const requests = await serve(
    lane,
    [
      { say: ['On ', 'it.'], calls, usage },
      { ...SUBMIT, usage },
    ],
    provider,
  );

  const { outcome, events } = await startWorker(lane).finished;

  expect(outcome).toEqual(PASSED);
  expect(lane.text('a.txt')).toBe('a\n');
  expect(requests[0].messages[0].content).toContain('Indent with tabs.');
  expect(events.filter(({ type }) => type !== 'usage')).toMatchObject([
    { type: 'text', text: 'On ', delta: false },
    { type: 'text', text: 'it.', delta: true },
    { type: 'todos', todos },
    { type: 'tool', kind: 'edit', name: 'write', detail: 'a.txt' },
    { type: 'tool-result', ok: true },
  ]);
  expect(eventsOf(events, 'usage').at(-1).usage).toEqual({
    inputTokens: 2000,
    cachedTokens: 400,
    outputTokens: 100,
    cost: expect.closeTo(0.0264, 6),
    contextTokens: 1000,
    contextWindow: 50_000,
  });
});

test('a read-only role is offered no way to write, and is refused if it tries', async () => {
  const lane = makeLane({}, { writes: 'nothing' });
  const calls = [
    ['write', { path: 'a.txt', content: 'a' }],
    ['shell', { command: 'touch a.txt' }],
  ];
  const requests = await serve(lane, [{ calls }, SUBMIT]);
  const worker = startWorker(lane);
  worker.stdin.end();

  const { outcome, events } = await worker.finished;

  expect(outcome).toEqual(PASSED);
  expect(requests[0].tools.map((tool) => tool.function.name).join()).toBe('read,search,list,git,todo,submit');
  expect(lastOf(requests[1])).toMatch(/^Refused: this role is read-only/);
  expect(eventsOf(events, 'tool-result').map(({ ok }) => ok)).toEqual([false, false]);
  expect(existsSync(join(lane.lane, 'a.txt'))).toBe(false);
});

test('10 MB of output reaches the model as its start and end, and a file as a whole', async () => {
  const lane = makeLane();
  const command = 'echo first; yes 123456789 | head -n 1000000; echo last';
  const requests = await serve(lane, [{ calls: [['shell', { command }]] }, SUBMIT]);

  const { outcome, events } = await startWorker(lane).finished;

  const output = lastOf(requests[1]);
  expect(outcome).toEqual(PASSED);
  expect(output).toMatch(/^first\n[\s\S]+\nlast$/);
  expect(output.length).toBeLessThanOrEqual(40_000);
  expect(JSON.stringify(events).length).toBeLessThan(10_000);
  expect(statSync(output.match(/read or search (\S+)/)[1]).size).toBe(10_000_011);
});

test("the provider's key is in no command's environment and in nothing that the model reads", async () => {
  const key = 'dummy-0123456789-abcdef';
  const lane = makeLane({ 'leak.txt': key });
  const calls = [
    ['shell', { command: 'echo "[$MINE$OPENAI_API_KEY]"' }],
    ['read', { path: 'leak.txt' }],
  ];
  const requests = await serve(lane, [{ calls }, SUBMIT], { apiKeyEnv: 'MINE' });

  await startWorker(lane, { variables: { MINE: key, OPENAI_API_KEY: 'dummy' } }).finished;

  expect(requests[1].messages.slice(-2).map(({ content }) => content)).toEqual(['[]', '1\t[redacted]']);
});

test("the user's note reaches the model at its next turn, even after half a line", async () => {
  const lane = makeLane();
  let turn = 0;
  const requests = await serve(lane, (request) => {
    if (turn === 0) worker.stdin.write('{"text":"cut sh\n');
    if (turn === 0) worker.send('Use cents.');
    return lastOf(request).includes('Use cents.') ? SUBMIT : { calls: [['read', { path: `${turn++}.txt` }]] };
  });
  const worker = startWorker(lane);

  const { outcome, events } = await worker.finished;

  expect(outcome).toEqual(PASSED);
  expect(requests.at(-1).messages.at(-1).role).toBe('user');
  expect(eventsOf(events, 'notice')).toEqual([{ type: 'notice', text: 'Took your note: Use cents.' }]);
});

test.each([
  ['knows its window', { contextWindow: 12_000 }, false],
  ['learns its window from an overflow', {}, true],
])('a run that outgrows its context finishes after compaction, when it %s', async (_, provider, overflows) => {
  const lane = makeLane({ 'big.txt': 'some words in a line of text\n'.repeat(3000) });
  const sizeOf = (request) => Math.ceil(JSON.stringify(request).length / 4);
  let page = 0;
  const script = (request) => {
    if (sizeOf(request) > 12_000) return { status: 400, error: { message: 'prompt is too long: 12001 tokens' } };
    if (!request.tools) return { say: `I have read ${page} pages.` };
    const usage = { prompt_tokens: sizeOf(request), completion_tokens: 20 };
    return page === 20
      ? SUBMIT
      : { calls: [['read', { path: 'big.txt', offset: 1 + 120 * page++, limit: 120 }]], usage };
  };
  const requests = await serve(lane, script, provider);

  const { outcome, events } = await startWorker(lane, { assignment: 'Read it all.' }).finished;

  expect(outcome).toEqual(PASSED);
  expect(requests.some((request) => sizeOf(request) > 12_000)).toBe(overflows);
  expect(eventsOf(events, 'notice')[0].text).toMatch(/compacting/);
  expect(eventsOf(events, 'text')).toEqual([]);
  const [, assignment, recap] = requests.at(-1).messages;
  expect(assignment.content).toBe('Read it all.');
  expect(recap.content).toMatch(/I have read \d+ pages[\s\S]+some words/);
});
