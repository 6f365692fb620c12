import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Redactor, redact, redactFile, rememberKeys, SecretSearch } from '../../src/base/secrets/redact.ts';
import { scratch } from '../harness/runs.js';

const KEY = 'sk-test-9d8c7b6a5f4e3d2c';

afterEach(() => vi.unstubAllEnvs());

const secretsIn = (text) => [
  ...new Set(new SecretSearch().find(text).flatMap(({ what }) => /secret (\w+)$/.exec(what)?.[1] ?? [])),
];

test('a key is redacted and named, also as JSON writes it', () => {
  vi.stubEnv('SOME_API_KEY', `${KEY}\n`);
  vi.stubEnv('DB_PASSWORD', 'with"quote\\0123');
  const text = `${KEY} ${JSON.stringify('with"quote\\0123')}`;
  expect(redact(text)).toBe('[redacted] "[redacted]"');
  expect(secretsIn(text)).toEqual(['SOME_API_KEY', 'DB_PASSWORD']);
});

test('a variable that a provider names is secret whatever it is called', () => {
  vi.stubEnv('LLAMA', KEY);
  expect(secretsIn(KEY)).toEqual([]);
  rememberKeys({ local: { apiKeyEnv: 'LLAMA' } });
  expect(secretsIn(KEY)).toEqual(['LLAMA']);
});

test.each([
  ['OPENAI_API_KEY', 'ollama'],
  ['OPENAI_API_KEY', 'sk-no-key-required'],
  ['DB_PASSWORD', 'password123'],
  ['GIT_CONFIG_KEY_0', 'url.no-push://.pushInsteadOf'],
  ['GOOGLE_APPLICATION_CREDENTIALS', process.execPath],
  ['KEYBOARD_LAYOUT', 'international-with-dead-keys'],
])('%s=%s is ordinary text', (name, value) => {
  vi.stubEnv(name, value);
  expect(redact(`a ${value} b`)).toBe(`a ${value} b`);
});

test('a text in pieces is redacted as if it were whole', () => {
  vi.stubEnv('SOME_API_KEY', KEY);
  const text = `sk-test ${KEY}s${KEY} sk`;
  const cutAnywhere = fc.property(fc.array(fc.nat(text.length)), (cuts) => {
    const redactor = new Redactor();
    const edges = [0, ...cuts.toSorted((a, b) => a - b)];
    return (
      edges.map((start, index) => redactor.piece(text.slice(start, edges[index + 1]))).join('') + redactor.flush() ===
      redact(text)
    );
  });
  fc.assert(cutAnywhere, { seed: 1 });
});

test('a file keeps its length, and loses a key that lies across two reads', async () => {
  vi.stubEnv('SOME_API_KEY', KEY);
  const path = join(scratch(), 'log');
  const start = 'é'.repeat(2 * 1024 * 1024 - 4);
  writeFileSync(path, `${start}${KEY} end`);
  await redactFile(path);
  expect(readFileSync(path, 'utf8').slice(start.length)).toBe(`${'[redacted]'.padEnd(KEY.length, '*')} end`);
});
