import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { launchProcess } from '../../src/exec/launch.ts';
import { ownTools } from '../../src/workspace/environment.ts';
import { repointCopies } from '../../src/workspace/toolchains/editables.ts';
import { scratch } from '../harness/runs.js';
import { writeFiles } from '../support/project.js';

afterEach(() => vi.unstubAllEnvs());

/** A checkout, a lane, and a shell that has only `bin` on its PATH. */
function machine(files = {}) {
  const top = scratch();
  const [checkout, dir] = [join(top, 'till'), join(top, 'lanes/1/till')];
  for (const folder of [checkout, dir]) fs.mkdirSync(folder, { recursive: true });
  writeFiles(top, files);
  for (const name of ['VIRTUAL_ENV', 'CONDA_PREFIX', 'COMPOSE_PROJECT_NAME', 'CARGO_TARGET_DIR']) vi.stubEnv(name);
  vi.stubEnv('PATH', join(top, 'bin'));
  vi.stubEnv('CARGO_HOME', join(top, 'cargo'));
  const place = { checkout, dir, cwd: dir, folder: `${dir}.tools`, tracksPython: false };
  const link = (path, target) => {
    fs.mkdirSync(dirname(join(top, path)), { recursive: true });
    fs.symlinkSync(target, join(top, path));
  };
  const run = async (command) => {
    const lane = { checkout, dir, ...(await ownTools(place)) };
    return launchProcess({ argv: ['/bin/sh', '-c', command], cwd: dir, lane }, { buffer: true });
  };
  return { top, place, link, run, read: (path) => fs.readFileSync(join(top, path), 'utf8'), ...place };
}

const says = (word) => `#!/bin/sh\necho ${word} "$@"\n`;

describe('Python', () => {
  const FAILING = { 'bin/python3': '#!/bin/sh\necho asked >> "$0.log"; exit 1\n' };

  test('a project that needs nothing gets no folder, and no process is started', async () => {
    const { top, place } = machine(FAILING);
    expect((await ownTools(place)).programs).toEqual([]);
    expect([place.folder, join(top, 'bin/python3.log')].filter(fs.existsSync)).toEqual([]);
  });

  test('none, or one that fails, is no error, and is asked once', async () => {
    expect((await ownTools({ ...machine().place, tracksPython: true })).programs).toEqual([]);
    const { place, read } = machine(FAILING);
    for (const _ of [1, 2]) expect((await ownTools({ ...place, tracksPython: true })).programs).toEqual([]);
    expect(read('bin/python3.log')).toBe('asked\n');
  });
});

describe('a program that npm link put on the PATH', () => {
  function linked(files) {
    const made = machine({ 'till/cli': says('checkout'), ...files });
    made.link('lib/node_modules/till', made.checkout);
    made.link('bin/till', '../lib/node_modules/till/cli');
    return made;
  }

  test("is the lane's, also after the tools were deleted, and when the build left it unmarked", async () => {
    const { run, dir, folder } = linked({ 'lanes/1/till/cli': says('lane') });
    expect((await run('till "a  b"')).stdout).toBe('lane a  b');
    fs.rmSync(folder, { recursive: true });
    fs.chmodSync(join(dir, 'cli'), 0o644);
    expect((await run('till')).stdout).toBe('lane');
  });

  test('fails where the lane lacks it', async () => {
    expect(await linked().run('till')).toMatchObject({ failed: true, stdout: '' });
  });

  test('is found when it is linked later, and other links are left alone', async () => {
    const { run, link, checkout } = linked({ 'lanes/1/till/new': says('lane'), other: says('other') });
    link('bin/other', '../other');
    await run('true');
    link('bin/new', join(checkout, 'new'));
    expect((await run('new; other')).stdout).toBe('lane\nother');
  });
});

describe('variables', () => {
  const SHARED = '[build]\ntarget-dir = "/var/target"\n';
  const variablesOf = async (place) => (await ownTools(place)).variables;

  test('each lane is a Compose project of its own, unless the user names one', async () => {
    const { place } = machine();
    const [one, two] = [await variablesOf(place), await variablesOf(machine().place)];
    expect(one.COMPOSE_PROJECT_NAME).toMatch(/^till-[0-9a-f]{8}$/);
    expect(one.COMPOSE_PROJECT_NAME).not.toBe(two.COMPOSE_PROJECT_NAME);
    vi.stubEnv('COMPOSE_PROJECT_NAME', 'mine');
    expect((await variablesOf(place)).COMPOSE_PROJECT_NAME).toBe('mine');
  });

  test.each([
    ["the user's settings", { 'cargo/config.toml': SHARED }, true],
    ['a folder above the lane', { '.cargo/config': 'build.target-dir = "out"' }, true],
    ['a comment', { 'cargo/config.toml': '# target-dir = "/var/target"' }, false],
    ['the project', { 'cargo/config.toml': SHARED, 'lanes/1/till/.cargo/config.toml': 'target-dir = "out"' }, false],
    ['the project, absolutely', { 'lanes/1/till/.cargo/config.toml': SHARED }, true],
  ])("Cargo's target, as set by %s", async (_, files, isMoved) => {
    const { place, dir } = machine({ ...files, 'lanes/1/till/Cargo.toml': '', 'lanes/1/till/part/Cargo.toml': '' });
    const { CARGO_TARGET_DIR } = await variablesOf({ ...place, cwd: join(dir, 'part') });
    expect(CARGO_TARGET_DIR).toBe(isMoved ? join(dir, 'target') : undefined);
  });
});

describe('copied files', () => {
  test('links lead into the lane, or to what they meant outside the checkout', () => {
    const { top, place, link, checkout, dir } = machine();
    const links = { absolute: join(checkout, 'src'), inside: '../src', neighbour: '../../data', system: '/usr/lib' };
    for (const [name, target] of Object.entries(links)) link(`lanes/1/till/links/${name}`, target);
    repointCopies(place, ['links/', 'gone']);
    const targets = Object.keys(links).map((name) => fs.readlinkSync(join(dir, 'links', name)));
    expect(targets).toEqual([join(dir, 'src'), '../src', join(top, 'data'), '/usr/lib']);
  });

  test("a virtualenv names the lane, with its times and modes, and other files and the user's stay", () => {
    const { place, checkout, dir, link, read } = machine();
    const [pth, script] = ['.venv/lib/python3.12/site-packages/till.pth', '.venv/bin/activate'];
    const files = {
      '.venv/pyvenv.cfg': '',
      [pth]: `${checkout}/src\n`,
      [script]: `#!\nA="${checkout}"`,
      notes: checkout,
    };
    for (const top of [checkout, dir]) writeFiles(top, files);
    link('lanes/1/till/through', join(checkout, '.venv'));
    fs.utimesSync(join(dir, script), 1000, 1000);
    repointCopies(place, [...Object.keys(files), 'through/bin/activate']);
    expect([pth, script, 'notes'].map((path) => read(`lanes/1/till/${path}`))).toEqual([
      `${dir}/src\n`,
      `#!\nA="${dir}"`,
      checkout,
    ]);
    expect(fs.statSync(join(dir, script))).toMatchObject({ mtimeMs: 1_000_000, mode: 0o100755 });
    expect(read(`till/${script}`)).toBe(files[script]);
  });
});
