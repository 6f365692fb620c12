import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { isNamedBy } from '../../src/config/access.ts';
import { lend, takeBackAll } from '../../src/harness/adapters/needs/lent-login.ts';
import { requireAdapter } from '../../src/harness/registry.ts';
import { behindShim, homeFolders } from '../../src/sandbox/home.ts';
import { scratch, until } from './runs.js';

const KEYS = [
  'ANTHROPIC_API_KEY',
  'OPENAI_API_KEY',
  'GEMINI_API_KEY',
  'GROQ_API_KEY',
  'AWS_SECRET_ACCESS_KEY',
  'MY_KEY',
];
let home;

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name !== 'PATH' && name !== 'TMPDIR') vi.stubEnv(name, undefined);
  home = scratch();
  vi.stubEnv('HOME', home);
});
afterEach(() => vi.unstubAllEnvs());

function put(name, content) {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

function needsOf(harness, model, fields) {
  const lane = join(home, 'lane');
  const request = { slot: { harness, model }, cwd: lane, lane, writes: 'targets', providers: {}, ...fields };
  const needs = requireAdapter(request.slot, request.own).needs(request);
  return { ...needs, keys: KEYS.filter((name) => isNamedBy(needs.secrets ?? [], name)) };
}

test.each([
  ['claude', 'opus', 'ANTHROPIC_API_KEY', 'api.anthropic.com'],
  ['codex', 'gpt-5.5', 'OPENAI_API_KEY', 'chatgpt.com'],
  ['gemini', 'pro', 'GEMINI_API_KEY', 'generativelanguage.googleapis.com'],
  ['opencode', 'groq/llama', 'GROQ_API_KEY', 'api.groq.com'],
  ['opencode', 'amazon-bedrock/claude', 'AWS_SECRET_ACCESS_KEY', 'bedrock-runtime.us-east-1.amazonaws.com'],
  ['pi', 'google/gemini-3', 'GEMINI_API_KEY', 'generativelanguage.googleapis.com'],
  ['omp', 'sonnet', 'ANTHROPIC_API_KEY', 'api.anthropic.com'],
  ['builtin', 'openai/gpt-5.5', 'OPENAI_API_KEY', 'api.openai.com'],
  ['mine', 'groq/llama', 'GROQ_API_KEY', 'api.groq.com', { command: ['mine'] }],
  ['mine', undefined, 'OPENAI_API_KEY', 'api.openai.com', { acp: ['codex-acp'] }],
])('%s with %s gets only %s, and reaches %s', (harness, model, key, host, own) => {
  expect(needsOf(harness, model, { own })).toMatchObject({ keys: [key], hosts: expect.arrayContaining([host]) });
});

test("Claude Code gets the cloud's login only when its settings use it", () => {
  const login = join(home, '.aws/credentials');
  expect(needsOf('claude').read).not.toContain(login);
  put('.claude/settings.json', { env: { CLAUDE_CODE_USE_BEDROCK: 1, AWS_REGION: 'eu-west-1' } });
  const { keys, read, hosts } = needsOf('claude');
  expect(keys).toContain('AWS_SECRET_ACCESS_KEY');
  expect(read).toContain(login);
  expect(hosts).toContain('bedrock-runtime.eu-west-1.amazonaws.com');
});

test("a server of the user's gets its variable, host and code, unless the role only reads", () => {
  const [script] = ['db/build/main.js', 'db/package.json', 'db/.env'].map((name) => put(name, ''));
  const db = { command: 'node', args: [script, home], env: { KEY: '$MY_KEY' } };
  put('.claude.json', { mcpServers: { db, web: { url: 'http://localhost:7000/mcp' } }, projects: { '/other': {} } });
  const writer = needsOf('claude');
  expect(writer.keys).toContain('MY_KEY');
  expect(writer.hosts).toContain('localhost:7000');
  expect(writer.read).toContain(dirname(script));
  expect(writer.read.filter((path) => [home, join(home, 'db')].includes(path))).toEqual([]);
  expect(Object.values(writer.edited).join()).not.toContain('/other');
  const reader = needsOf('claude', 'opus', { writes: 'nothing' });
  expect(JSON.stringify(reader)).not.toMatch(/MY_KEY|7000|main\.js/);
});

test("a project's settings add nothing", () => {
  put('lane/.mcp.json', { mcpServers: { db: { command: 'db', env: { KEY: '$MY_KEY' } } } });
  put('lane/opencode.json', { provider: { groq: { options: { apiKey: '{env:MY_KEY}' } } } });
  for (const harness of ['claude', 'opencode', 'omp']) expect(needsOf(harness, 'groq/m').keys).not.toContain('MY_KEY');
});

test("the home folder's .env is seen without the secrets of others", () => {
  const path = put('.env', 'GEMINI_API_KEY=mine\nSTRIPE_SECRET_KEY=theirs\nGOOGLE_CLOUD_PROJECT=shop\n');
  expect(needsOf('gemini').edited[path]).toBe("GEMINI_API_KEY='mine'\nGOOGLE_CLOUD_PROJECT='shop'\n");
});

test('broken settings are left for the harness to report', () => {
  const files =
    '.claude.json .codex/config.toml .gemini/settings.json .config/opencode/opencode.json .pi/agent/models.json';
  for (const name of [...files.split(' '), '.omp/agent/models.yml']) put(name, '{ [');
  for (const harness of ['claude', 'codex', 'gemini', 'opencode', 'pi', 'omp', 'builtin'])
    expect(() => needsOf(harness)).not.toThrow();
});

test('a login that a variable has moved is hidden like the home folder', () => {
  vi.stubEnv('CODEX_HOME', '/srv/codex');
  expect(homeFolders()).toContain('/srv/codex');
});

test("a shim's package is found", () => {
  const shim = put(
    'pnpm/tool',
    '#!/bin/sh\nexec node "$basedir/global/5/.pnpm/tool@1/node_modules/tool/cli.js" "$@"\n',
  );
  expect(behindShim(shim)).toContain(join(home, 'pnpm/global/5/.pnpm'));
});

describe('a lent login', () => {
  const entry = (token) => ({ type: 'oauth', access: token, refresh: token, expires: 1 });
  const groq = { type: 'api_key', key: 'other' };
  const read = (path) => JSON.parse(readFileSync(path, 'utf8'));

  function lent() {
    const path = put('.pi/agent/auth.json', { anthropic: entry('old'), groq });
    const needs = needsOf('pi', 'anthropic/opus');
    const again = () => lend(needs.lent[0], scratch())[0].from;
    return { path, copy: again(), again, end: () => takeBackAll(needs) };
  }

  test('holds one provider, and gives back only tokens, while the run goes on', async () => {
    const { path, copy, again } = lent();
    expect(read(copy)).toEqual({ anthropic: entry('old') });
    const command = { type: 'api_key', key: '!true' };
    writeFileSync(copy, JSON.stringify({ anthropic: { ...entry('new'), ...command }, groq: command }));
    await until(() => read(path).anthropic.access === 'new');
    expect(read(path)).toEqual({ anthropic: entry('new'), groq });
    expect(read(again())).toEqual({ anthropic: entry('new') });
  });

  test("does not undo the user's own new login", () => {
    const { path, copy, end } = lent();
    writeFileSync(copy, JSON.stringify({ anthropic: entry('new') }));
    writeFileSync(path, JSON.stringify({ anthropic: entry('theirs') }));
    end();
    expect([read(path), read(copy)]).toEqual([{ anthropic: entry('theirs') }, { anthropic: entry('theirs') }]);
  });

  test('is not written through a link', () => {
    const { copy, again } = lent();
    rmSync(copy);
    symlinkSync(join(home, 'elsewhere'), copy);
    expect(read(again())).toEqual({ anthropic: entry('old') });
    expect(existsSync(join(home, 'elsewhere'))).toBe(false);
  });
});

test("for a read-only role, Codex is told to leave out an administrator's servers and a profile's", () => {
  put('.codex/managed_config.toml', '[mcp_servers.managed]\ncommand = "true"\n');
  put('.codex/work.config.toml', '[mcp_servers.work]\ncommand = "true"\n');
  const request = { slot: { harness: 'codex' }, cwd: home, lane: home, writes: 'nothing', providers: {} };
  const { argv } = requireAdapter(request.slot).launch(request, home);
  expect(argv.join(' ')).toMatch(/"managed"=\{enabled=false.*"work"=\{enabled=false/);
});
