// Needs python3 with venv, Cargo, and PyPI or a cache of it.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { launchProcess } from '../../src/exec/launch.ts';
import { ownTools } from '../../src/workspace/environment.ts';
import { repointCopies } from '../../src/workspace/toolchains/editables.ts';
import { writeFiles } from '../support/project.js';

const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'pitwall é ')));
const [checkout, outer] = [join(top, 'till'), join(top, 'venv')];
const INSTALL = 'install -q --no-build-isolation';
const user = (command) => execa('sh', ['-ec', command], { cwd: checkout, env: { OUTER: outer } });

const manifest = (name) => `[project]\nname = "${name}"\nversion = "1"\n[project.scripts]\n${name} = "${name}:main"\n`;

/** setuptools installs `plain` by a path in a .pth file, and `hooked` by a finder. */
const sources = (word) => ({
  'plain/pyproject.toml': manifest('plain'),
  'plain/src/plain/__init__.py': `def main(): print("${word}")\n`,
  'flat/pyproject.toml': manifest('hooked'),
  'flat/hooked/__init__.py': `def main(): print("${word}")\n`,
});

function newLane(word, tracksPython = false) {
  const dir = join(fs.mkdtempSync(join(top, 'lane ')), 'till');
  writeFiles(dir, sources(word));
  const place = { checkout, dir, cwd: dir, folder: `${dir}.tools`, tracksPython };
  const run = async (command) => {
    const lane = { checkout, dir, ...(await ownTools(place)) };
    const result = await launchProcess({ argv: ['sh', '-ec', command], cwd: dir, lane }, { buffer: true });
    if (result.failed) throw result;
    return result.stdout.split('\n');
  };
  return { place, run, ...place };
}

function activate(venv, variable = 'VIRTUAL_ENV') {
  vi.stubEnv('PATH', `${venv}/bin:${process.env.PATH}`);
  vi.stubEnv('VIRTUAL_ENV');
  vi.stubEnv(variable, venv);
}

const contentsOf = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((path) => !path.includes('__pycache__'))
    .map((path) => [path, fs.lstatSync(join(folder, path))])
    .map(([path, stats]) => (stats.isDirectory() ? path : `${path} ${stats.ctimeMs}`));

beforeAll(async () => {
  writeFiles(checkout, sources('checkout'));
  await user(`python3 -m venv "$OUTER"; . "$OUTER/bin/activate"
    pip install -q --no-compile setuptools==75.3.0 wheel==0.45.1 uv==0.8.22 six==1.16.0
    pip ${INSTALL} -e plain -e flat`);
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => fs.rmSync(top, { recursive: true, force: true }));

test("editable installs of both kinds run each lane's own code", async () => {
  activate(outer);
  for (const word of ['one', 'two']) {
    const { run } = newLane(word);
    const command = `plain; hooked; python -c 'import hooked; hooked.main()'; python "$(command -v plain)"`;
    expect(await run(command)).toEqual(Array(4).fill(word));
  }
  const { run, dir } = newLane('lane');
  expect(await run('pip show plain')).toContain(`Editable project location: ${dir}/plain`);
  fs.rmSync(join(dir, 'plain/src'), { recursive: true });
  await expect(run('plain')).rejects.toThrow("No module named 'plain'");
  expect((await user('"$OUTER/bin/plain"')).stdout).toBe('checkout');
});

test("pip and uv install in the lane alone, and the user's virtualenv is untouched", async () => {
  activate(outer);
  const before = contentsOf(outer);
  const { run } = newLane('lane');
  const version = `python -c 'import six; print(six.__version__)'`;
  await run(`pip ${INSTALL} -e plain six==1.17.0; uv pip ${INSTALL} -e flat; python -m pip uninstall -qy wheel`);
  expect(await run(`plain; hooked; ${version}`)).toEqual(['lane', 'lane', '1.17.0']);
  await run('uv pip uninstall -q plain hooked');
  expect(await run('plain; hooked')).toEqual(['lane', 'lane']);
  expect(await newLane('other').run(version)).toEqual(['1.16.0']);
  expect(contentsOf(outer)).toEqual(before);
});

test('a virtualenv that is only on the PATH sets no VIRTUAL_ENV, and what the user adds later is seen', async () => {
  activate(outer, 'UNUSED');
  const { run, dir } = newLane('lane');
  expect(await run('plain; printenv VIRTUAL_ENV || echo none')).toEqual(['lane', 'none']);
  const [python] = fs.readdirSync(join(outer, 'lib'));
  writeFiles(outer, { [`lib/${python}/site-packages/later.pth`]: `${checkout}/flat\n` });
  expect(await run(`python -c 'import sys; print(*sys.path, sep="\\n")'`)).toContain(`${dir}/flat`);
});

test('a tool with a virtualenv of its own, as pipx makes, runs the code of the lane', async () => {
  fs.mkdirSync(join(top, 'bin'));
  fs.symlinkSync(join(outer, 'bin/hooked'), join(top, 'bin/hooked'));
  vi.stubEnv('PATH', `${top}/bin:${process.env.PATH}`);
  expect(await newLane('lane').run('hooked')).toEqual(['lane']);
});

test('a virtualenv in the checkout lends its Python but no package, until the lane has made or copied one', async () => {
  await user(`python3 -m venv --without-pip .venv
    "$OUTER/bin/pip" --python .venv/bin/python install -q -e plain -e flat; .venv/bin/hooked`);
  activate(join(checkout, '.venv'));
  const { run, dir, place } = newLane('lane');
  await expect(run('python -c "import hooked"')).rejects.toThrow("No module named 'hooked'");
  const prefix = `python -c 'import sys; print(sys.prefix)'; echo "$VIRTUAL_ENV"`;
  expect(await run(`python -m venv --without-pip .venv; hash -r; ${prefix}`)).toEqual(Array(2).fill(`${dir}/.venv`));

  const before = contentsOf(checkout);
  fs.rmSync(join(dir, '.venv'), { recursive: true });
  const exactly = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };
  fs.cpSync(join(checkout, '.venv'), join(dir, '.venv'), exactly);
  repointCopies(place, ['.venv']);
  expect(await run('.venv/bin/plain; . .venv/bin/activate; hooked')).toEqual(['lane', 'lane']);
  expect(contentsOf(checkout)).toEqual(before);
});

test("with nothing active, a Python project's installs stay in the lane", async () => {
  vi.stubEnv('VIRTUAL_ENV');
  const { run, folder } = newLane('lane', true);
  const [prefix] = await run(`python -c 'import sys; print(sys.prefix)'; python3 -m venv --without-pip .venv`);
  expect(prefix).toBe(join(folder, 'python'));
});

test("Cargo builds in the lane, whatever the user's settings say", async () => {
  const { run, dir } = newLane('lane');
  writeFiles(dir, {
    '../.cargo/config.toml': `[build]\ntarget-dir = "${top}/shared"\nbuild-dir = "${top}/shared"\n`,
    'Cargo.toml': '[package]\nname = "till"\nversion = "1.0.0"\nedition = "2021"\n',
    'src/lib.rs': '',
  });
  await run('cargo build -q --offline');
  expect([`${dir}/target/debug/libtill.rlib`, `${top}/shared`].map(fs.existsSync)).toEqual([true, false]);
});
