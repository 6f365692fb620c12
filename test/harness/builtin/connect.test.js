import { afterEach, expect, test, vi } from 'vitest';
import { makeLane, runHere, serve } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const REFUSAL = { status: 400, error: { message: 'Seen.' } };

async function firstRequest(model, effort) {
  vi.stubEnv('PITWALL_TEST_KEY', 'dummy');
  const lane = makeLane({}, { slot: { harness: 'builtin', model, effort } });
  const requests = await serve(lane, [REFUSAL], { apiKeyEnv: 'PITWALL_TEST_KEY' });
  await runHere(lane);
  return requests[0];
}

test.each([
  ['anthropic/claude-opus-5', 'max', { thinking: { type: 'adaptive' }, output_config: { effort: 'max' } }],
  ['anthropic/claude-haiku-4-5', 'high', { thinking: { type: 'enabled', budget_tokens: 16_384 } }],
  ['openai/gpt-5.5', 'high', { reasoning: { effort: 'high' } }],
  ['google/gemini-3-pro', 'low', { generationConfig: { thinkingConfig: { thinkingLevel: 'low' } } }],
  ['google/gemini-2.5-pro', 'low', { generationConfig: { thinkingConfig: { thinkingBudget: 4096 } } }],
  ['openrouter/vendor/m', 'high', { reasoning: { effort: 'high' } }],
  ['local/m', 'high', { reasoning_effort: 'high' }],
])('%s is asked for %s effort in its own terms, and for none by default', async (model, effort, expected) => {
  expect(await firstRequest(model, effort)).toMatchObject(expected);
  expect(JSON.stringify(await firstRequest(model))).not.toMatch(/"(thinking\w*|\w*effort)":/);
});

test.each([
  ['anthropic/claude-opus-5', 2],
  ['openrouter/anthropic/claude-opus-5', 2],
  ['local/m', 0],
])('%s gets %i cache marks', async (model, marks) => {
  expect(JSON.stringify(await firstRequest(model)).split('"cache_control":{"type":"ephemeral"}')).toHaveLength(
    marks + 1,
  );
});

test('OpenAI is given a cache key and asked to store nothing', async () => {
  expect(await firstRequest('openai/gpt-5.5')).toMatchObject({ prompt_cache_key: 'run-1', store: false });
});
