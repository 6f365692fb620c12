import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor, redact, redactAll } from '../../src/base/secrets/redact.ts';
import { holdsSecrets, secretsOfFile } from '../../src/lanes/checkout/secret-files.ts';
import { githubToken, privateKey, random, urlWith } from '../support/made-up.js';

const [A, B] = [random('a'), random('b')];
const HIDDEN_KEY = privateKey('k').replace(/^\w+$/gm, '[redacted]');

test.each([
  ['a URL', urlWith(A), urlWith('[redacted]')],
  ['a token', `token=${githubToken('a')};`, 'token=[redacted];'],
  ['a token in JSON', `\\n${githubToken('a')}`, '\\n[redacted]'],
  ['an AWS key', `${'AKIA'}${random('c', 16).toUpperCase()}`, '[redacted]'],
  ['a key', privateKey('k'), HIDDEN_KEY],
  ['a key in JSON', JSON.stringify(privateKey('k')), JSON.stringify(HIDDEN_KEY)],
  ['a key in a diff', privateKey('k').replace(/^/gm, '+'), HIDDEN_KEY.replace(/^/gm, '+')],
])('%s is known by its form', (_, text, hidden) => {
  expect([redact(text), redact(hidden)]).toEqual([hidden, hidden]);
});

test.each([
  ...['postgres', 'changeme', 'password123', `\${DB_PASSWORD}`, '$DB_PASSWORD', '%s', 'your-password-goes-here'].map(
    (each) => urlWith(each),
  ),
  urlWith(A, 'localhost:5432'),
  `${'AKIA'}IOSFODNN7EXAMPLE`,
  `ghp_${'x'.repeat(36)}`,
  `task-${A}`,
  `startsWith('-----BEGIN ${'PRIVATE'} KEY-----') && isEncodedAsTheStandardSaysThatItShouldBe(key)`,
  'https://registry.invalid:8443/@scope/name',
])('%s is no secret', (text) => expect(redact(text)).toBe(text));

test('a form that arrives in pieces is redacted as if it were whole', () => {
  const text = `a ${githubToken('a')} ${urlWith(A)}\n${privateKey('k')}\n${githubToken('b')}`;
  const cutAnywhere = fc.property(fc.array(fc.nat(text.length)), (cuts) => {
    const [redactor, edges] = [new Redactor(), [0, ...cuts.toSorted((a, b) => a - b)]];
    const pieces = edges.map((start, index) => redactor.piece(text.slice(start, edges[index + 1])));
    expect(pieces.join('') + redactor.flush()).toBe(redact(text));
  });
  fc.assert(cutAnywhere, { seed: 1 });
});

test('data keeps its shape, and the commands that are spared', () => {
  const token = githubToken('a');
  expect(redactAll({ gates: { results: [{ command: token, excerpt: token, ms: 1 }] } }, ['gates', 'command'])).toEqual({
    gates: { results: [{ command: token, excerpt: '[redacted]', ms: 1 }] },
  });
});

test.each([
  ['.env', `export STRIPE="${A}"\r\nDB_PASSWORD=${B} # live\r\n`, [A, B]],
  ['.env', `EMPTY=\n# OLD_KEY='${A}'\nDATABASE_URL=${urlWith(B, 'localhost')}`, [A, B]],
  ['.env', `RPC_URL=https://rpc.invalid/v3/${A}`, [A]],
  ['config/local.json', `{"db":{"password":"${A}"},"commit":"${B}"}`, [A]],
  ['config/local.yml', `mail:\n  api_key: ${A}\n`, [A]],
  ['.npmrc', `//registry.invalid/:_authToken=${A}`, [A]],
  ['config/master.key', `${A}\n`, [A]],
  ['.env', `PORT=3000\nNODE_ENV=development\nURL=http://localhost:3000/api\nDB=${urlWith('postgres', 'db')}`, []],
  ['.env', `MODEL=claude-sonnet-4-5-20250929\nAPI_KEY=your-api-key-goes-here\nNEXT_PUBLIC_KEY=${A}\nAPP_ID=${B}`, []],
])('the secrets of %s (%#)', (path, text, values) => {
  expect([...new Set(secretsOfFile(path, text).map(({ value }) => value))]).toEqual(values);
});

test('a sample is not kept for secrets', () => {
  const paths = ['.env', 'api/.env.local', 'prod.env', '.envrc', '.env.example', 'environment.ts'];
  expect(paths.filter(holdsSecrets)).toEqual(paths.slice(0, 4));
});
