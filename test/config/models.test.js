import { expect, test } from 'vitest';
import { resolveSlots, whyNotAllowed } from '../../src/config/models.ts';

const [claude, codex, pi] = ['claude', 'codex', 'pi'].map((harness) => ({ harness }));

test("each of a role's slots falls back to Main's", () => {
  const models = { main: { primary: claude, backup: codex }, coder: { primary: pi } };
  expect(resolveSlots({ models }, 'coder')).toEqual({ primary: pi, backup: codex });
  expect(resolveSlots({ models }, 'tester')).toEqual({ primary: claude, backup: codex });
  expect(resolveSlots({ models: {} }, 'coder')).toEqual({});
});

test("an alias gives the other role's slot of the same kind", () => {
  const models = {
    main: { primary: '@coder', backup: '@coder' },
    coder: { primary: pi },
    tester: { primary: '@reviewer' },
  };
  expect(resolveSlots({ models }, 'tester')).toEqual({ primary: pi, backup: undefined });
});

test.each([
  [{}, 'claude', undefined, undefined],
  [{ harnesses: ['codex'] }, 'claude', undefined, 'not in allow.harnesses (codex)'],
  [{ harnesses: [] }, 'claude', undefined, 'not in allow.harnesses (none)'],
  [{ providers: ['local'] }, 'builtin', 'local/qwen3', undefined],
  [{ providers: ['local'] }, 'builtin', 'openai/gpt-5.5', 'The provider openai is not in'],
  [{ providers: ['anthropic'] }, 'claude', 'opus', undefined],
  [{ providers: ['local'], harnesses: ['claude'] }, 'claude', 'local/opus', 'The provider anthropic is not in'],
  [{ providers: ['local'], harnesses: ['opencode'] }, 'opencode', undefined, 'provider/model'],
  [{ providers: ['local'] }, 'mytool', undefined, 'name it in allow.harnesses'],
  [{ providers: ['local'], harnesses: ['mytool'] }, 'mytool', 'big', undefined],
])('allow %j, given %s with the model %s', (allow, harness, model, refusal) => {
  expect(whyNotAllowed({ allow }, { harness, model })).toEqual(refusal && expect.stringContaining(refusal));
});
