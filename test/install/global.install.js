import { cpSync, existsSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { card, makeProject } from '../support/project.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const MOST_BYTES = 30e6;

const WAYS = {
  'the tarball': async (npm, clone) => {
    const { stdout } = await npm({ cwd: clone })`npm pack --silent`;
    await npm`npm install --global ${join(clone, stdout)}`;
  },
  'a git URL': (npm, clone) => npm`npm install --global --allow-git=root git+${pathToFileURL(clone).href}`,
};

test.each(Object.keys(WAYS))('installed from %s, it runs the demo and a project', async (way) => {
  const project = makeProject({ cards: [card('S1', { gates: ['`test -f src/S1.txt` exits 0'] })] });
  const [clone, prefix] = [join(project.sandbox, 'clone'), join(project.sandbox, 'prefix')];
  await copyCheckout(clone, project.env);

  await WAYS[way](execa({ cwd: project.sandbox, env: { npm_config_prefix: prefix } }), clone);
  rmSync(clone, { recursive: true });

  const sizes = readdirSync(prefix, { recursive: true }).map((path) => lstatSync(join(prefix, path)).size);
  const bytes = sizes.reduce((sum, size) => sum + size);
  console.log(`From ${way}: ${(bytes / 1e6).toFixed(1)} MB`);
  expect(bytes).toBeLessThan(MOST_BYTES);

  const env = { ...project.env, PATH: [join(prefix, 'bin'), project.env.PATH].join(delimiter) };
  const $ = execa({ ...project.options, env });
  expect((await $`pitwall demo --headless`).stdout).toContain('tag: v0.1.0');

  rmSync(join(project.dir, '.pitwall/DECISIONS.md'));
  rmSync(join(project.dir, '.pitwall/.gitignore'));
  await $`pitwall init --yes`;
  expect(project.read('.pitwall/.gitignore')).toContain('STATE.yaml');
  await $`pitwall run`;
  expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
  expect(project.filesOf()).toContain('src/S1.txt');
});

/** A fresh repository of this checkout's files as they are now, committed or not. */
async function copyCheckout(clone, env) {
  const { stdout } = await execa({ cwd: ROOT })`git ls-files -z --cached --others --exclude-standard`;
  for (const path of stdout.split('\0'))
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(clone, path));
  await execa({ cwd: clone, env, extendEnv: false })`sh -c ${'git init -q && git add -A && git commit -qm Copy'}`;
}
