import { appendFileSync, cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { journalPath } from '../../src/project/journal.ts';
import { takeLock } from '../../src/project/lock.ts';
import { openProject } from '../../src/project/open.ts';
import { isTrusted } from '../../src/project/trust.ts';
import { makeProject } from '../support/project.js';

function machine(options) {
  const project = makeProject(options);
  const env = { HOME: project.env.HOME, XDG_CONFIG_HOME: '', XDG_STATE_HOME: '' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const trusts = async (folder) => isTrusted(await openProject(join(project.sandbox, folder)));
  return { project, trusts };
}

test('the yes goes with a move and into a worktree, and with no kind of copy', async () => {
  const { project, trusts } = machine();
  project.sh(`echo 'gates: [make]' >> .pitwall/config.yaml; git worktree add -q ../worktree; cd ..
    git clone -q shop clone; cp -a shop copy; cp -a worktree copied-worktree; tar cf shop.tar shop
    mkdir pointing; cp -r shop/.pitwall pointing; echo 'gitdir: ../shop/.git' > pointing/.git
    mkdir shop/inner; cp -r shop/.pitwall shop/inner`);
  for (const folder of ['shop', 'worktree']) expect(await trusts(folder), folder).toBe(true);
  for (const folder of ['clone', 'copy', 'copied-worktree', 'pointing', 'shop/inner'])
    expect(await trusts(folder), folder).toBe(false);

  renameSync(project.root, join(project.sandbox, 'moved'));
  expect(await trusts('moved')).toBe(true);
  project.root = project.sandbox;
  project.sh('rm -rf moved; tar xf shop.tar');
  expect(await trusts('shop')).toBe(false);
});

test('the yes is not another user’s', async () => {
  const { project, trusts } = machine();
  vi.stubEnv('HOME', project.sandbox);
  expect(await trusts('shop')).toBe(false);
});

/** Leaves what a version without trust did. */
async function workedOn(project, type) {
  const opened = await openProject(project.dir);
  takeLock(opened)();
  mkdirSync(opened.evidenceDir, { recursive: true });
  appendFileSync(journalPath(opened), `${JSON.stringify({ type, at: Date.now() })}\n`);
  project.write({ '.pitwall/STATE.yaml': `version: 1\nproject: ${opened.memoryDir}\n` });
  // File times tick coarsely.
  await sleep(25);
  return opened;
}

test('a project that has run here is trusted, even if it has moved since, and stays so without its evidence', async () => {
  const { project, trusts } = machine({ trusted: false });
  await workedOn(project, 'notice');
  expect(await trusts('shop')).toBe(false);
  const { evidenceDir } = await workedOn(project, 'run-started');
  renameSync(project.root, join(project.sandbox, 'moved'));
  expect(await trusts('moved')).toBe(true);
  rmSync(evidenceDir, { recursive: true });
  expect(await trusts('moved')).toBe(true);
});

test('the evidence of earlier runs does not pass to a copy, beside the project or in its place', async () => {
  const { project, trusts } = machine({ trusted: false });
  await workedOn(project, 'run-started');
  const copy = join(project.sandbox, 'copy');
  cpSync(project.root, copy, { recursive: true, preserveTimestamps: true });
  expect(await trusts('copy')).toBe(false);
  rmSync(project.root, { recursive: true });
  expect(await trusts('copy')).toBe(false);
  renameSync(copy, project.root);
  expect(await trusts('shop')).toBe(false);
});
