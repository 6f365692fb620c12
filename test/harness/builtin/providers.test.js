import { expect, test } from 'vitest';
import { requireKey, resolveModel } from '../../../src/harness/builtin/providers.ts';

test.each([
  ['anthropic/m', {}, 'https://api.anthropic.com/v1'],
  ['anthropic/m', { ANTHROPIC_BASE_URL: 'http://127.0.0.1:9/proxy/' }, 'http://127.0.0.1:9/proxy/v1'],
  ['openai/m', { OPENAI_BASE_URL: 'http://127.0.0.1:9/v1/' }, 'http://127.0.0.1:9/v1'],
  ['openai/m', { OPENAI_BASE_URL: '' }, 'https://api.openai.com/v1'],
  ['google/m', { GOOGLE_GEMINI_BASE_URL: 'http://127.0.0.1:9' }, 'http://127.0.0.1:9/v1beta'],
  ['ollama/m', { OLLAMA_HOST: 'localhost' }, 'http://localhost:11434/v1'],
  ['ollama/m', { OLLAMA_HOST: 'localhost:9' }, 'http://localhost:9/v1'],
])('%s with %o is served at %s', (name, env, baseUrl) => {
  expect(resolveModel(name, {}, env).baseUrl).toBe(baseUrl);
});

test("the user's entry wins key by key, and a model's name may hold a slash", () => {
  const price = { input: 1, output: 2 };
  const providers = { openrouter: { apiKeyEnv: 'MY_KEY', prices: { 'vendor/m': price } } };
  expect(resolveModel('openrouter/vendor/m', providers, {})).toMatchObject({
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariable: 'MY_KEY',
    model: 'vendor/m',
    price,
  });
});

test.each([
  ['opus', /PROVIDER\/MODEL, not "opus"/],
  ['constructor/m', /no provider "constructor". Use one of anthropic, .* and bare/],
  ['bare/m', /"bare" needs a baseUrl/],
])('%s is refused with its cause', (name, message) => {
  expect(() => resolveModel(name, { bare: {} }, {})).toThrow(message);
});

test('a missing key is named, and a keyless server needs none', () => {
  const key = (name, env) => requireKey(resolveModel(name, {}, env), env);
  expect(() => key('openai/m', {})).toThrow('OPENAI_API_KEY is not set');
  expect(key('google/m', { GOOGLE_API_KEY: 'dummy\r' })).toBe('dummy');
  expect(key('ollama/m', {})).toBeUndefined();
});
