import { appendFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openTranscript } from '../../src/harness/runs/transcript.ts';
import { newRun, shellRun } from './runs.js';

afterEach(() => vi.unstubAllEnvs());

function logged() {
  const { dir } = newRun({ slot: { harness: 'builtin' } });
  const write = (text) => appendFileSync(join(dir, 'stdout'), text);
  return { dir, write, say: (...events) => write(events.map((event) => `${JSON.stringify(event)}\n`).join('')) };
}

const text = (words) => ({ type: 'text', text: words });

test('each read gives what is new, and waits for the rest of a line', () => {
  const { dir, write, say } = logged();
  const transcript = openTranscript(dir);
  expect([transcript.read(), transcript.lastOutputAt()]).toEqual([[], undefined]);
  say(text('one'));
  write('{"type":"text","te');
  expect(transcript.read()).toEqual([text('one')]);
  write('xt":"two"}\n');
  expect(transcript.read()).toEqual([text('two')]);
  expect(transcript.lastOutputAt()).toBeGreaterThan(0);
});

test('lines that are no events are passed over', () => {
  const { dir, write, say } = logged();
  write('not json\nnull\n{"type":"tex\n');
  say(
    { type: 'novel' },
    { type: 'text', text: 5 },
    { type: 'todos' },
    { type: 'usage', usage: { cost: 'x' } },
    text('fine'),
  );
  expect(openTranscript(dir).read()).toEqual([text('fine')]);
});

test('the end of a 1 GB log is read without its start, and has the totals of the whole', () => {
  const { dir, write, say } = logged();
  write('');
  truncateSync(join(dir, 'stdout'), 2 ** 30);
  write('\n');
  say(text('last'));
  writeFileSync(join(dir, 'usage.json'), '{"inputTokens":9000}');
  const transcript = openTranscript(dir, { lastBytes: 4096 });
  expect(transcript.read()).toEqual([text('last')]);
  expect(transcript.skippedBytes).toBeGreaterThan(2 ** 30 - 4096);
  expect(transcript.usage()).toEqual({ inputTokens: 9000 });
});

test('a key is redacted though it comes in pieces', () => {
  vi.stubEnv('SOME_API_KEY', 'sk-test-0011223344556677');
  const { dir, say } = logged();
  const transcript = openTranscript(dir);
  const events = ['It is sk-te', 'st-00112233', '44556677, not sk'].flatMap((piece) => {
    say({ ...text(piece), delta: true });
    return transcript.read();
  });
  say({ type: 'notice', text: '! sk-test-0011223344556677' });
  expect([...events, ...transcript.read()].map((event) => event.text).join('')).toBe(
    'It is [redacted], not sk! [redacted]',
  );
});

test('a command shows both streams, to the last unfinished line', async () => {
  const run = shellRun('echo warning >&2; printf "one\\ntwo"');
  await run.supervise();
  expect(
    openTranscript(run.dir)
      .read()
      .map((event) => event.text),
  ).toEqual(['warning\n', 'one\n', 'two\n']);
});

test('a run with no folder has an empty transcript', () => {
  const transcript = openTranscript('/no/such/run');
  expect([transcript.read(), transcript.usage(), transcript.skippedBytes]).toEqual([[], {}, 0]);
});
