import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { configSources } from '../../src/config/load.ts';
import { mangled, YAML_MARKS } from '../memory/plans.js';
import { problemOf, RUNS, SAVED_AS, SEED } from '../memory/support.js';
import { settingsWith } from './support.js';

const sample = readFileSync(new URL('../fixtures/memory/config.yaml', import.meta.url), 'utf8');
const load = (project, user) => settingsWith({ project, user }).load();

describe('settings', () => {
  test.each([undefined, '', '# nothing yet\n', 'gates:\nlimits:\nmodels:\n  main:\n'])(
    '%j gives the defaults',
    (text) => {
      expect(load(text)).toMatchObject({
        setup: undefined,
        gates: [],
        profile: 'standard',
        lanes: 1,
        commitMemory: true,
        limits: { attempts: 6, sameFailure: 3, worker: 14_400_000, idle: 1_200_000, gate: 1_800_000 },
      });
    },
  );

  test('are read as written', () => {
    expect(load(sample)).toMatchObject({
      setup: 'npm ci',
      gates: ['npm run lint', 'npm test'],
      landGates: ['npm run e2e'],
      lanes: 2,
      branch: undefined,
      limits: { attempts: 4, sameFailure: 3, worker: 5_400_000 },
      budgets: { step: { cost: 2.5, tokens: 2_000_000 }, run: {} },
      models: { main: { backup: { harness: 'codex', model: 'gpt-5.5' } }, tester: { primary: '@reviewer' } },
    });
  });

  test.each(Object.entries(SAVED_AS))('are the same with %s', (_, save) => {
    expect(load(save(sample))).toEqual(load(sample));
  });

  test.each([
    ['gates: npm test', { gates: ['npm test'] }],
    ['gates: [true, 1.10]', { gates: ['true', '1.10'] }],
    ['gates:\n  - |\n    cd a\n    make', { gates: ['cd a\nmake'] }],
    ['setup: [npm ci, make]', { setup: 'npm ci && make' }],
    ['gates:\n\u00a0\u00a0-\u00a0npm\u00a0test', { gates: ['npm test'] }],
    ['branch: 1.10', { branch: '1.10' }],
    ['protected: [“db/**”, db\\old\\*.sql]', { protected: ['db/**', 'db/old/*.sql'] }],
    ["protected: ['*.{js,ts}', 'app/\\[id\\]', 'a\\,b']", { protected: ['*.{js,ts}', 'app/\\[id\\]', 'a\\,b'] }],
    ['commitMemory: No', { commitMemory: false }],
    ['profile: Quick', { profile: 'quick' }],
    ['lanes: "3"', { lanes: 3 }],
    [
      'limits: { worker: 1.5 hours, idle: 90s, gate: 500ms }',
      { limits: { worker: 5_400_000, idle: 90_000, gate: 500 } },
    ],
    [
      'budgets: { run: { cost: $5, tokens: 200k, time: 1h 5min } }',
      { budgets: { run: { cost: 5, tokens: 2e5, time: 3.9e6 } } },
    ],
    ['x-base: &base { attempts: 2 }\nlimits: { <<: *base, idle: 1m }', { limits: { attempts: 2, idle: 60_000 } }],
    ['{"gates": ["make"], "lanes": 2}', { gates: ['make'], lanes: 2 }],
  ])('%j means what it says', (text, config) => {
    expect(load(text)).toMatchObject(config);
  });
});

describe("the project's settings over the user's", () => {
  const user = `setup: make
gates: [make check]
branch: agents
limits: { attempts: 2, idle: 1m }
allow: { harnesses: [claude, codex, mine] }
models:
  main: { primary: { harness: claude, model: opus }, backup: { harness: mine } }
  translator: { primary: { harness: codex } }
harnesses:
  mine: { command: [mytool, --depth, 3, "{model}"] }
providers:
  local: { baseUrl: "http://127.0.0.1:8080/v1", contextWindow: 32k, prices: { small: { input: 0, output: 0.5 } } }
notify: say done`;

  test('win key by key, but replace a slot whole', () => {
    const config = load('limits: { attempts: 9 }\nmodels: { main: { primary: { harness: codex } } }', user);
    expect(config).toMatchObject({ gates: ['make check'], limits: { attempts: 9, idle: 60_000 }, notify: 'say done' });
    expect(config.models.main).toEqual({ primary: { harness: 'codex' }, backup: { harness: 'mine' } });
    expect(config.harnesses).toEqual({ mine: { command: ['mytool', '--depth', '3', '{model}'] } });
    expect(config.providers.local).toMatchObject({
      contextWindow: 32_000,
      prices: { small: { input: 0, output: 0.5 } },
    });
  });

  test('can take a setting back', () => {
    expect(load('setup: null\nbranch: null\ngates: []', user)).toMatchObject({
      setup: undefined,
      branch: undefined,
      gates: [],
    });
  });

  test('can only narrow what the user allows', () => {
    expect(load('allow: { harnesses: [codex, builtin], providers: local }', user).allow).toEqual({
      harnesses: ['codex'],
      providers: ['local'],
    });
  });

  test("an error in the user's file names that file, and never a pasted key", () => {
    const { load, userFile } = settingsWith({ user: 'providers:\n  local:\n    apiKeyEnv: sk-secret-1' });
    expect(problemOf(load)).toEqual({ file: userFile, line: 3, cause: expect.stringContaining('not the key itself') });
    expect(problemOf(load).cause).not.toContain('sk-secret');
  });

  test('both files and the roles are watched', () => {
    const { memoryDir, file, userFile } = settingsWith({ files: { 'roles/mine.md': '' } });
    const own = ['roles', 'roles/mine.md', 'roles/profiles.yaml'].map((path) => join(memoryDir, path));
    expect(configSources(memoryDir)).toEqual(expect.arrayContaining([file, userFile, ...own]));
  });
});

describe('a wrong setting is refused on its line', () => {
  const laughs = [
    'x-0: &a0 [x, x]',
    ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `x-${n}: &a${n} [${`*a${n - 1}, `.repeat(9)}]`),
  ];
  test.each([
    ['gate is not a setting. Did you mean "gates"?', 2, 'lanes: 1\ngate: npm test'],
    ['Did you mean "landGates"?', 1, 'land_gates: [make]'],
    ['limits.atempts is not a setting. Did you mean "attempts"?', 3, 'limits:\n  idle: 1m\n  atempts: 2'],
    ['Use one of: version, setup', 1, 'colour: red'],
    ['"gates" is set twice', 2, 'gates: [a]\ngates: [b]'],
    ['would run as one command', 1, 'gates:\n  npm test\n  npm run lint'],
    ['would run as one command', 1, 'gates: |\n  npm test\n  npm run lint'],
    ['would run as one command', 2, 'gates:\n  - npm test\n    - npm run lint'],
    ['in quotes', 2, 'gates:\n  - echo done: yes'],
    ['as a tag', 2, 'gates:\n  - ! grep -r TODO src'],
    ['as an alias', 2, 'tests:\n  - *.test.js'],
    ['gates[1] is missing', 3, 'gates:\n  - a\n  -\n'],
    ['lanes must be a whole number from 1 to 64, not "0"', 1, 'lanes: 0'],
    ['with its unit, such as 90s, 20m or 1h30m, not "30"', 1, 'limits: { gate: 30 }'],
    ['up to 24 days', 1, 'limits: { worker: 900h }'],
    ['US dollars, such as 2.50, not "2,50"', 3, 'budgets:\n  run:\n    cost: 2,50'],
    ['true or false', 1, 'commitMemory: maybe'],
    ['git accepts', 1, 'branch: my work'],
    ['no profile "quik". Did you mean "quick"?', 1, 'profile: quik'],
    ['no role "codr". Did you mean "coder"?', 2, 'models:\n  codr: { primary: { harness: claude } }'],
    ['no harness "codx"', 1, 'concurrency: { codx: 1 }\nmodels: { main: { primary: { harness: codex } } }'],
    ['may not set projects', 1, 'projects: { /shop: { models: {} } }'],
    ['no role "nobody"', 2, 'models:\n  coder: { primary: "@nobody" }'],
    ['a slot such as', 2, 'models:\n  main: { primary: claude }'],
    ['primary.harness is missing', 2, 'models:\n  main: { primary: { model: opus } }'],
    ['coder → tester → coder', 2, 'models:\n  coder: { primary: "@tester" }\n  tester: { primary: "@coder" }'],
    ['may not set harnesses', 1, 'harnesses: { mine: { command: [mine] } }'],
    ['may not set providers', 1, 'providers: { openai: { baseUrl: "https://example.invalid" } }'],
    ['may not set notify', 1, 'notify: say done'],
    ['newer Pitwall', 1, 'version: 2\nnovelty: true'],
    ['must be a set of keys', 1, 'npm test'],
    ['code fence', 1, '```yaml\nlanes: 1\n```'],
    ['protected[0] must be one path or glob, or a list', 1, 'protected: migrations, vendor'],
    ['neverChange[0] must be one path or glob', 3, 'conventions:\n- rule: Keep them.\n  neverChange: a, b'],
    ['a colon and a space', 1, 'setup:npm ci\nlanes: 1'],
    ['a colon and a space', 1, 'setup = npm ci\nlanes: 1'],
    ['gates[0] has curly quotes', 1, "gates: ['! grep “TODO” a.txt']"],
    ['setup[0] has curly quotes', 1, 'setup: “npm ci”'],
    ['Use spaces', 2, 'limits:\n\tattempts: 2'],
    ['second YAML document', 2, 'lanes: 1\n---\ngates: [a]'],
    ['not valid YAML', 2, 'lanes: 1\nsetup: "open'],
    ['cannot be expanded', 2, laughs.join('\n')],
    ['100 aliases', 2, `x-a: &a 1\nx-b: [${'*a, '.repeat(101)}]`],
    ['as an alias', 1, 'x-a: &a [*a]'],
    ['32 levels', 1, `x-a: ${'['.repeat(5000)}${']'.repeat(5000)}`],
    ['256 KB at most', 1, `#${'-'.repeat(256 * 1024)}`],
  ])('%s', (cause, line, project) => {
    const { load, file } = settingsWith({ project });
    expect(problemOf(load)).toEqual({ file, line, cause: expect.stringContaining(cause) });
  });

  test('settings in a file of a similar name', () => {
    expect(problemOf(settingsWith({ files: { 'config.yml': 'gates: [a]' } }).load).cause).toContain(
      'only from config.yaml',
    );
  });
});

test('any text gives settings or a located error', () => {
  const { load, file } = settingsWith({});
  const property = fc.property(mangled(sample, YAML_MARKS), (text) => {
    writeFileSync(file, text);
    const { line = 1 } = problemOf(load) ?? {};
    expect(text.split(/\r\n?|\n/)[line - 1]).toBeTypeOf('string');
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS });
});

test('a long gate that a YAML library has wrapped is one command', () => {
  const gate = `node scripts/check.js ${'--with-a-flag '.repeat(12)}last`;
  expect(load(stringify({ gates: [gate] })).gates).toEqual([gate]);
});

test('a forge may be named by its address', () => {
  const { forges } = settingsWith({ user: 'forges:\n  https://git.example.com:8443/: { kind: gitlab }' }).load();
  expect(forges).toEqual({ 'git.example.com:8443': { kind: 'gitlab' } });
});

test("a token in place of its variable's name is refused, and not repeated", () => {
  const token = 'ab12'.repeat(10);
  const { cause } = problemOf(
    settingsWith({ user: `forges: { a.example: { kind: gitea, tokenEnv: ${token} } }` }).load,
  );
  expect(cause).toContain('not the key itself');
  expect(cause).not.toContain(token);
});
