import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { loadConfig } from '../../src/config/load.ts';
import { describeSlot, resolveSlots } from '../../src/config/models.ts';
import { HARNESS_NAMES } from '../../src/harness/registry.ts';
import { readDecisions } from '../../src/memory/decisions.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { writeFiles } from '../memory/support.js';
import { machineWith, manifest } from './support.js';

describe('init', () => {
  test('breaks its offer between words in a narrow terminal', async () => {
    const { columns } = process.stdout;
    process.stdout.columns = 40;
    onTestFinished(() => {
      process.stdout.columns = columns;
    });
    const { said } = await machineWith({}).init();
    expect(said).toMatch(/^The plan, its decisions and the\nsettings are plain files in/);
  });

  test('writes files that read cleanly and hold no card, runs nothing, and says what comes next', async () => {
    const { root, memoryDir, init } = machineWith({
      files: { 'package.json': manifest() },
      programs: ['npm', 'claude'],
    });
    const { exit, said } = await init();
    expect(exit).toBe(0);
    expect(readdirSync(memoryDir).sort()).toEqual(['.gitignore', 'DECISIONS.md', 'STEPS.md', 'config.yaml', 'schemas']);
    expect(parsePlan(readFileSync(join(memoryDir, 'STEPS.md'), 'utf8'), 'f')).toEqual({
      context: '# Plan',
      cards: [],
      warnings: [],
    });
    expect(readDecisions({ memoryDir })).toEqual([]);
    expect(existsSync(join(root, 'ran'))).toBe(false);
    expect(said).toMatch(/gate +npm test.*Add node_modules\/ to \.gitignore.*pitwall check/s);
  });

  test('says before any goal is typed that git has no name to commit in', async () => {
    const { git, init, memoryDir } = machineWith({});
    git('config', 'user.useConfigOnly', 'true');
    expect((await init()).said).toContain('user.name');
    rmSync(memoryDir, { recursive: true });
    git('config', 'user.name', 'Test');
    git('config', 'user.email', 'test@example.invalid');
    expect((await init()).said).not.toContain('user.name');
  });

  test('does not ask to ignore what git ignores already', async () => {
    const { init } = machineWith({ files: { 'package.json': manifest(), '.gitignore': 'node_modules/\n' } });
    const { said } = await init();
    expect(said).toMatch(/gate +npm test/);
    expect(said).not.toContain('Add node_modules/');
  });

  test('teaches a card and settings that work once they are uncommented', async () => {
    const { memoryDir, init } = machineWith({});
    await init();
    const read = (name) => readFileSync(join(memoryDir, name), 'utf8');
    expect(parsePlan(read('STEPS.md').replace(/<!--|-->/g, ''), 'f')).toMatchObject({
      cards: [{ id: 'S1' }],
      warnings: [],
    });
    writeFiles(memoryDir, { 'config.yaml': read('config.yaml').replace(/^# (?=\w+:| {2})/gm, '') });
    expect(loadConfig(memoryDir, HARNESS_NAMES)).toMatchObject({ setup: 'npm ci', landGates: ['npm run e2e'] });
  });

  test('overwrites nothing, and adds what is missing', async () => {
    const mine = { '.pitwall/STEPS.md': '## S1 — Mine', '.pitwall/config.yaml': 'gates: [mine]' };
    const { memoryDir, init } = machineWith({ files: { 'package.json': manifest() }, loose: mine });
    expect(await init()).toMatchObject({
      config: { gates: ['mine'] },
      said: expect.stringContaining('Wrote DECISIONS.md and .gitignore'),
    });
    expect(readFileSync(join(memoryDir, 'STEPS.md'), 'utf8')).toBe('## S1 — Mine');
    expect(await init()).toMatchObject({ exit: 0, said: expect.stringContaining('nothing was changed') });
  });

  test.each([
    ['no repository', ({ root }) => rmSync(join(root, '.git'), { recursive: true })],
    ['no commit', ({ git }) => git('switch', '--orphan', 'empty')],
  ])('an empty folder with %s gets an empty first commit, if git knows the name', async (_, empty) => {
    const machine = machineWith({ loose: { '.DS_Store': '' } });
    empty(machine);
    writeFiles(process.env.HOME, { '.gitconfig': '[user]\nuseConfigOnly = true\n' });
    await expect(machine.init()).rejects.toThrow('in whose name');

    writeFiles(process.env.HOME, { '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' });
    expect(await machine.init()).toMatchObject({ exit: 0, said: expect.stringContaining('needs a git repository') });
    expect(String(machine.git('log', '--format=%s', '--name-only'))).toBe('Start the project\n');
  });

  test.each([
    ['not in a git repository', ({ root }) => rmSync(join(root, '.git'), { recursive: true })],
    ['no commit yet', ({ git }) => git('switch', '--orphan', 'empty')],
    ['must be a folder', ({ root }) => writeFiles(root, { '.pitwall': 'a file' })],
    ['not a setting', () => writeFiles(process.env.XDG_CONFIG_HOME, { 'pitwall/config.yaml': 'model: opus' })],
  ])('refuses, and writes nothing: %s', async (cause, spoil) => {
    const machine = machineWith({ loose: { 'secret.txt': 'mine' } });
    spoil(machine);
    const error = await machine.init().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(cause);
    expect(existsSync(join(machine.memoryDir, 'STEPS.md'))).toBe(false);
  });
});

describe('setup and gates', () => {
  const npm = (fields, files) => ({ 'package.json': manifest(fields), ...files });
  const scripts = (scripts) => ({ files: npm({ scripts, devDependencies: {} }) });
  const python = (project, files) => ({ 'pyproject.toml': project, 'tests/test_a.py': '', ...files });
  const VENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install -q";
  const placeholder = 'echo "Error: no test specified" && exit 1';

  test.each([
    ['npm', { files: npm({}, { 'package-lock.json': '' }) }, 'npm ci', ['npm test']],
    [
      'npm with an uncommitted lockfile',
      { files: npm(), loose: { 'package-lock.json': '' } },
      'npm install --no-package-lock',
      ['npm test'],
    ],
    ["npm's placeholder test", scripts({ test: placeholder }), undefined, []],
    ['a build and no test', scripts({ test: placeholder, build: 'tsc' }), undefined, ['npm run build']],
    [
      'checks beside the tests',
      scripts({ test: 'jest', lint: 'eslint .', typecheck: 'tsc' }),
      undefined,
      ['npm run typecheck', 'npm run lint', 'npm test'],
    ],
    [
      'a check that the tests run',
      scripts({ test: 'npm run lint && jest', lint: 'eslint .' }),
      undefined,
      ['npm test'],
    ],
    ['scripts that watch or fix', scripts({ test: 'jest --watch', lint: 'eslint --fix .' }), undefined, []],
    ['a broken package.json', { files: { 'package.json': '{"scripts": [' } }, undefined, []],
    ['pnpm', { files: npm({}, { 'pnpm-lock.yaml': '' }) }, 'pnpm install --frozen-lockfile', ['pnpm test']],
    ['yarn 1', { files: npm({}, { 'yarn.lock': '' }) }, 'yarn install --frozen-lockfile', ['yarn test']],
    [
      'yarn 4',
      { files: npm({ packageManager: 'yarn@4.1.0' }, { 'yarn.lock': '' }) },
      'yarn install --immutable',
      ['yarn test'],
    ],
    [
      'a workspace member',
      {
        folder: 'apps/web',
        files: npm({ workspaces: ['apps/*'] }, { 'package-lock.json': '', 'apps/web/package.json': manifest() }),
      },
      '(cd ../.. && npm ci)',
      ['npm test'],
    ],
    [
      'a pnpm workspace member',
      {
        folder: 'web',
        files: { 'pnpm-workspace.yaml': 'packages: [web]', 'pnpm-lock.yaml': '', 'web/package.json': manifest() },
      },
      '(cd .. && pnpm install --frozen-lockfile)',
      ['pnpm test'],
    ],
    [
      'a subfolder outside the workspace',
      { folder: 'web', files: npm({}, { 'yarn.lock': '', 'web/package.json': manifest() }) },
      'npm install --no-package-lock',
      ['npm test'],
    ],
    [
      'uv',
      { files: python('[dependency-groups]\ndev = ["pytest"]', { 'uv.lock': '' }) },
      'uv sync --locked',
      ['uv run python -m pytest'],
    ],
    [
      'uv with pytest as an extra',
      { files: python('[project.optional-dependencies]\ntest = [\n  "pytest>=8",\n]', { 'uv.lock': '' }) },
      'uv sync --locked --extra test',
      ['uv run --extra test python -m pytest'],
    ],
    ['uv without pytest', { files: python('[tool.uv]') }, 'uv sync', ['uv run --with pytest python -m pytest']],
    ['pytest', { files: { 'test_a.py': '' }, programs: ['pytest'] }, undefined, ['python3 -m pytest']],
    [
      'a src layout',
      { files: python('[project]', { 'src/shop/a.py': '' }), programs: ['pytest'] },
      undefined,
      ['PYTHONPATH="$PWD/src" python3 -m pytest'],
    ],
    [
      'Python with requirements',
      { files: { 'requirements.txt': 'six', 'tests/test_a.py': '' } },
      `${VENV} -r requirements.txt pytest`,
      ['. .venv/bin/activate && python -m pytest'],
    ],
    [
      'a package with dependencies',
      { files: python('[project]\ndependencies = ["six"]'), programs: ['pytest'] },
      `${VENV} -e . pytest`,
      ['. .venv/bin/activate && python -m pytest'],
    ],
    [
      'uv, in TOML with dotted keys and a byte order mark',
      { files: python('\ufefftool.uv.package = false\r\ndependency-groups = { test = ["pytest>=8"] }\r\n') },
      'uv sync --group test',
      ['uv run --group test python -m pytest'],
    ],
    ['Python with no tests', { files: { 'pyproject.toml': '' }, programs: ['pytest'] }, undefined, []],
    ['a cargo workspace', { files: { 'Cargo.toml': '[workspace]' } }, undefined, ['cargo test --workspace']],
    [
      'go, whose Makefile wraps it',
      { files: { 'go.mod': '', 'a.go': '', Makefile: 'test:' } },
      undefined,
      ['go vet ./...', 'go test ./...'],
    ],
    ['make', { files: { Makefile: 'test := 1\nall check: a.o' } }, undefined, ['make check']],
    [
      'two languages',
      { files: npm({}, { 'package-lock.json': '', 'Cargo.toml': '' }) },
      'npm ci',
      ['npm test', 'cargo test'],
    ],
  ])('for %s', async (_, machine, setup, gates) => {
    const { config, said } = await machineWith(machine).init();
    expect([config.setup, config.gates]).toEqual([setup, gates]);
    expect(said.includes('No test command was found')).toBe(!/test|check/.test(gates.join()));
    expect(said).not.toContain('not valid TOML');
  });

  test('a manifest that cannot be parsed is named', async () => {
    const { said } = await machineWith({ files: python('[project') }).init();
    expect(said).toContain('pyproject.toml is not valid TOML');
  });
});

describe('slots', () => {
  test('a harness of their own that takes a model is named, and gets no slot without one', async () => {
    const user = 'harnesses: { mine: { command: [tool, "{model}"] } }';
    const { config, said } = await machineWith({ programs: ['tool'], user }).init();
    expect(config.models).toEqual({});
    expect(said).toContain('"pitwall model main mine MODEL"');
  });

  test.each([
    ['one harness', { programs: ['codex'] }, ['codex'], ['codex']],
    ['two vendors', { programs: ['codex', 'claude', 'gemini'] }, ['claude', 'codex'], ['codex', 'claude']],
    ['one vendor twice', { programs: ['claude'], keys: ['ANTHROPIC_API_KEY'] }, ['claude'], ['claude']],
    [
      'a harness and a key',
      { programs: ['claude'], keys: ['OPENAI_API_KEY'] },
      ['claude', 'builtin openai/gpt-5.5'],
      ['builtin openai/gpt-5.5', 'claude'],
    ],
    [
      'a key alone',
      { keys: ['GOOGLE_GENERATIVE_AI_API_KEY'] },
      ['builtin google/gemini-pro-latest'],
      ['builtin google/gemini-pro-latest'],
    ],
    ['what the user allows', { programs: ['claude', 'pi'], user: 'allow: { harnesses: [pi] }' }, ['pi'], ['pi']],
    [
      "the user's own models",
      { programs: ['claude', 'codex'], user: 'models: { main: { primary: { harness: pi } } }' },
      ['pi'],
      ['pi'],
    ],
    [
      'a harness of their own',
      { programs: ['tool'], user: 'harnesses: { mine: { acp: [tool] } }' },
      ['mine'],
      ['mine'],
    ],
    ['one that is not installed', { user: 'harnesses: { mine: { command: [tool] } }' }, [], []],
    ['nothing', {}, [], []],
  ])('from %s', async (_, machine, coder, reviewer) => {
    const { exit, config, said } = await machineWith(machine).init();
    const slots = (role) => Object.values(resolveSlots(config, role)).filter(Boolean).map(describeSlot);
    expect([exit, slots('coder'), slots('reviewer')]).toEqual([0, coder, reviewer]);
    expect(said.includes('No coding agent was found')).toBe(coder.length === 0);
    expect(said).not.toContain('dummy-key');
  });
});
