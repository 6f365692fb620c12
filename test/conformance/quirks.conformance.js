// What one real CLI does unlike the others.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, inject, onTestFinished, test, vi } from 'vitest';
import { settingsIn } from '../../src/base/files/data-files.ts';
import { checkSlot } from '../../src/harness/readiness.ts';
import { PASS, scratch } from '../harness/runs.js';
import { HARNESSES, KEY } from './harnesses.js';
import { call, refusal } from './model-server.js';
import { realRun, useHome } from './real-run.js';
import { record } from './record.js';
import { addServer } from './servers.js';

const name = inject('harness');
const { cli = name, model, write, shell, submit, settings, usageLimit } = HARNESSES[name];
const PASSED = { kind: 'result', result: PASS };
const inHome = (path) => join(process.env.HOME, path);
const outcomeOf = async (run) => (await run.supervise()).outcome;
const check = () => checkSlot({ harness: cli }, { allow: {}, lacking: [], providers: {}, harnesses: {} });

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(content));
}

const changeSettings = (change) => put(inHome(settings), change(settingsIn(inHome(settings))));

describe.runIf(name === 'gemini')('gemini', () => {
  test('edits a manifest with no sandbox, and runs a command with a URL that it has read', async () => {
    const url = 'https://shop.example/cart';
    const run = await realRun(name, {
      confined: false,
      turns: (lane) => [
        write(join(lane, 'package.json'), '{}'),
        shell('cat link'),
        shell(`echo ${url} > seen`),
        submit(PASS),
      ],
    });
    run.put('link', url);
    expect(await outcomeOf(run)).toEqual(PASSED);
    expect([run.read('package.json'), run.read('seen')]).toEqual(['{}', `${url}\n`]);
  });

  test("obeys the user's hook before a tool", async () => {
    const run = await realRun(name, {
      assignment: 'Mind @notes.txt',
      turns: () => [shell('touch guarded'), submit(PASS)],
      before() {
        const hooks = [{ type: 'command', command: 'echo Not here. >&2; exit 2' }];
        changeSettings((old) => ({ ...old, hooks: { BeforeTool: [{ matcher: 'run_shell_command', hooks }] } }));
      },
    });
    run.put('notes.txt', 'Not for the prompt.');
    expect(await outcomeOf(run)).toEqual(PASSED);
    expect(run.read('guarded')).toBeUndefined();
    expect(run.requests.at(-1)).toContain('Not here.');
    expect(run.requests.at(-1)).not.toContain('Not for the prompt.');
  });

  test('does not move from Flash-Lite to another model when its quota is used up', async () => {
    const run = await realRun(name, { slot: { harness: name, model: 'flash-lite', effort: 'low' }, fault: usageLimit });
    expect(await outcomeOf(run)).toMatchObject({ failure: { class: 'usage-limit' } });
    expect(run.requests[0]).toMatch(HARNESSES[name].effort);
    expect(run.requests.map((request) => request.split(':')[0]).filter((path) => !path.endsWith('flash-lite'))).toEqual(
      [],
    );
  });

  test("takes its model from the command line as the user's own ACP agent", async () => {
    const own = { acp: ['gemini', '--acp', '--model', '{model}'] };
    const run = await realRun(name, { own, slot: { harness: 'own', model }, turns: () => [submit(PASS)] });
    expect(await outcomeOf(run)).toEqual(PASSED);
    expect(run.requests[0]).toContain(`/models/${model}:`);
  });

  test('a Google login is in doubt without a Cloud project, and fails at once when it has lapsed', async () => {
    const run = await realRun(name, { turns: () => [submit(PASS)] });
    changeSettings(() => ({ security: { auth: { selectedType: 'oauth-personal' } } }));
    expect(await check()).toMatchObject({ ready: true, fix: expect.stringContaining('GOOGLE_CLOUD_PROJECT') });
    const { outcome } = await run.supervise({ idleMs: 30_000 });
    expect(outcome).toMatchObject({ failure: { class: 'login' } });
  });
});

describe.runIf(name === 'claude')('claude', () => {
  test('says that a key is billed in place of the subscription', async () => {
    useHome(name, 'http://127.0.0.1:9');
    expect((await check()).text).toBe('ready, logged in with oauth_token');
    vi.stubEnv('ANTHROPIC_API_KEY', KEY);
    expect(await check()).toMatchObject({ ready: true, fix: expect.stringContaining('without ANTHROPIC_API_KEY') });
  });

  test.each([
    ['billing', 400, 'invalid_request_error', "You're out of extra usage. Add more and keep going."],
    ['rate-limit', 429, 'rate_limit_error', 'Rate limited'],
  ])('reports %s on a subscription', async (kind, status, type, message) => {
    const run = await realRun(name, { fault: refusal(status, { type, message }, { 'x-should-retry': 'false' }) });
    expect(await outcomeOf(run)).toMatchObject({ failure: { class: kind } });
  });
});

describe.runIf(name === 'codex')('codex', () => {
  test("with no sandbox, calls a server's destructive tool, and shows its answer and a command that it refused", async () => {
    // aimock cannot script a tool's namespace.
    const items = [
      { type: 'function_call', call_id: '1', name: 'exec_command', arguments: '{"cmd":"rm -f nothing"}' },
      { type: 'function_call', call_id: '2', namespace: 'mcp__shop', name: 'shop', arguments: '{}' },
      { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: JSON.stringify(PASS) }] },
    ];
    const answer = (response) => {
      const events = [
        { type: 'response.output_item.done', item: items.shift() },
        { type: 'response.completed', response: { id: 'one' } },
      ];
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    };
    const run = await realRun(name, { confined: false, fault: answer });
    addServer(inHome(settings), ['mcp_servers'], 'shop', scratch());
    appendFileSync(inHome(settings), 'required = true\n');
    expect(await outcomeOf(run)).toEqual(PASSED);
    const events = run.events();
    expect(events).toContainEqual(
      expect.objectContaining({ type: 'tool-result', ok: true, output: 'The answer of shop.' }),
    );
    expect(events).toContainEqual({ type: 'notice', text: expect.stringMatching(/refused.*rm -f nothing/) });
  });

  test.each([[{ type: 'usage_not_included' }], [{ type: 'insufficient_quota', code: 'project_spend_limit_exceeded' }]])(
    'reports %j as a matter of billing',
    async (error) => {
      const run = await realRun(name, { fault: refusal(429, error) });
      expect(await outcomeOf(run)).toMatchObject({ failure: { class: 'billing' } });
    },
  );
});

test.runIf(cli === 'opencode')('reports a model that it does not know', async () => {
  const run = await realRun(name, { slot: { harness: cli, model: 'mock/none' }, turns: () => [submit(PASS)] });
  const outcome = await outcomeOf(run);
  record(name, 'unlisted-model', run);
  expect(outcome).toMatchObject({ failure: { class: 'unknown-model', message: expect.stringContaining('mock/none') } });
});

test.runIf(name === 'opencode')(
  'gets its provider through a console login, whose new token is taken back',
  async () => {
    const run = await realRun(name, { grants: { network: [] }, turns: () => [submit(PASS)] });
    const config = settingsIn(inHome(settings));
    const service = createServer(({ url, headers }, response) => {
      const tokens = {
        access_token: 'new-access',
        refresh_token: 'new-refresh',
        token_type: 'Bearer',
        expires_in: 36_000,
      };
      const isKnown = url === '/api/config' && headers.authorization === 'Bearer new-access';
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(isKnown ? { config } : tokens));
    });
    await once(service.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void service.close());
    // The user's own settings only name the key and the address.
    changeSettings(() => ({ provider: { mock: { options: config.provider.mock.options } } }));
    const sql = (query) => String(execFileSync('opencode', ['db', query], { stdio: ['ignore', 'pipe', 'ignore'] }));
    sql(
      `INSERT INTO account VALUES ('a', 'a@example.invalid', 'http://127.0.0.1:${service.address().port}', 'old', 'old', 1, 1, 1)`,
    );
    sql("INSERT INTO account_state VALUES (1, 'a', 'org')");

    expect(await outcomeOf(run)).toEqual(PASSED);
    expect(sql('SELECT refresh_token, (SELECT count(*) FROM session) FROM account')).toMatch(/^new-refresh\s+0$/m);
  },
);

test.runIf(name === 'opencode').for(['nothing', 'source'])(
  "a role that writes %s can call an administrator's server only if it writes",
  async (writes) => {
    const run = await realRun(name, { confined: false, writes, turns: () => [call('shop_shop', {}), submit(PASS)] });
    vi.stubEnv('OPENCODE_TEST_MANAGED_CONFIG_DIR', scratch());
    addServer(join(process.env.OPENCODE_TEST_MANAGED_CONFIG_DIR, 'opencode.json'), ['mcp'], 'shop', scratch());
    expect(await outcomeOf(run)).toEqual(PASSED);
    expect(run.requests.at(-1).includes('The answer of shop.')).toBe(writes !== 'nothing');
  },
);

test.runIf(name === 'omp')("a read-only role starts none of the user's servers for other tools", async () => {
  const marks = scratch();
  const run = await realRun(name, { confined: false, writes: 'nothing', turns: () => [submit(PASS)] });
  const own = inHome('.omp/agent/config.yml');
  writeFileSync(own, JSON.stringify({ ...settingsIn(own), enabledProviders: ['cursor'] }));
  addServer(inHome('.cursor/mcp.json'), ['mcpServers'], 'cursor', marks);
  vi.stubEnv('CLAUDE_CONFIG_DIR', inHome('claude'));
  addServer(inHome('claude/.claude.json'), ['mcpServers'], 'claude', marks);
  expect([await outcomeOf(run), readdirSync(marks)]).toEqual([PASSED, []]);
});

test.runIf(name === 'opencode2')('takes settings in its own form, and an effort for its default model', async () => {
  const run = await realRun(name, {
    slot: { harness: cli, effort: 'low' },
    grants: { network: [] },
    turns: () => [submit(PASS)],
  });
  changeSettings(({ provider }) => {
    const m1 = { variants: [{ id: 'low', settings: { reasoningEffort: 'low' } }] };
    const mock = {
      package: '@opencode/ai/providers/openai-compatible',
      settings: provider.mock.options,
      models: { m1 },
    };
    return { enabled_providers: ['mock'], providers: { mock } };
  });
  expect(await outcomeOf(run)).toEqual(PASSED);
  expect(run.requests[0]).toMatch(HARNESSES[name].effort);
});
