import { spawn } from 'node:child_process';
import { existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeProject, until } from '../support/project.js';
import { isAlive, killAll, killEngine, noProcessLeft } from './processes.js';
import { codeOf, crashedHalfWay, daemon, halfWay, ROLES, runToEnd, waitingGate } from './stories.js';

test('a worker outlives its engine, and of two `run`s at once both follow the one engine that adopts it', async () => {
  const { project, worker, ended } = await crashedHalfWay();
  expect(ended).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('The engine ended unexpectedly') });
  expect(await project.status()).toMatchObject({ state: 'idle', steps: [{ status: 'active' }] });

  const both = [project.pitwall('run'), project.pitwall('run')];
  await until(async () => (await project.status()).state === 'running');
  expect(isAlive(worker)).toBe(true);
  project.release('go');

  for (const { exitCode, all } of await Promise.all(both)) expect(exitCode, all).toBe(0);
  expect(project.roles).toEqual(ROLES);
  expect(project.landed()).toEqual(['Step S1']);
  await noProcessLeft(project);
});

test('the result of a worker that finished while there was no engine is taken, and not paid for again', async () => {
  const { project } = await crashedHalfWay();
  project.release('go');
  await noProcessLeft(project);

  await runToEnd(project);
  expect(project.roles).toEqual(ROLES);
  expect(codeOf(project)).toEqual(['src/first.txt']);
});

test('after a reboot a dead worker is relaunched on its work, and a process that has its or the engine’s PID lives', async () => {
  const { project, running } = await halfWay();
  await killAll(project);
  await running;
  const innocent = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
  onTestFinished(() => innocent.kill());
  const locks = join(project.root, '.git/pitwall');
  const lock = readdirSync(locks, { recursive: true }).find((path) => /^shop-.*\.lock\/\d+-/.test(path));
  renameSync(join(locks, lock), join(locks, lock.replace(/\/\d+-/, `/${innocent.pid}-`)));
  const claim = join(project.evidenceDir, 'runs', project.calls[0].run, 'claim');
  rmSync(claim);
  symlinkSync(String(innocent.pid), claim);

  const { stdout } = await runToEnd(project);
  expect(stdout).toContain('Coder: interrupted');
  expect(project.roles).toEqual(['coder', ...ROLES]);
  expect(codeOf(project)).toEqual(['src/first.txt', 'src/second.txt']);
  expect((await project.status()).steps[0].attempts).toBe(0);
  expect(isAlive(innocent.pid)).toBe(true);
});

test.each([
  ['after a crash', crashedHalfWay],
  ['under a running engine', halfWay],
])('when STATE.yaml is deleted %s, its worker ends before another starts, and its work is kept', async (_, start) => {
  const { project, worker, running } = await start();
  project.script({ coder: { write: { 'src/new.txt': 'new\n' }, waitFor: 'again' } });
  rmSync(join(project.dir, '.pitwall/STATE.yaml'));

  const ended = running ?? project.pitwall('run');
  await project.reached('again');
  expect(isAlive(worker)).toBe(false);
  project.release('again');
  expect(await ended).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Its work is kept') });
  expect(codeOf(project)).toEqual(['src/new.txt']);
  const kept = project.git('for-each-ref', '--format=%(refname)', `refs/pitwall/*/S1/${project.calls[0].run}`);
  expect(project.git('show', `${kept}:src/first.txt`)).toBe('first');
});

test('deleting a broken STATE.yaml keeps the work of a worker that finished meanwhile', async () => {
  const { project, running } = await halfWay();
  project.write({ '.pitwall/STATE.yaml': 'jobs: [' });
  expect((await running).exitCode).toBe(2);
  project.release('go');
  const { run } = project.calls[0];
  await until(() => existsSync(join(project.evidenceDir, 'runs', run, 'report.json')));
  rmSync(join(project.dir, '.pitwall/STATE.yaml'));

  await noProcessLeft(project);
  expect(codeOf(project)).toEqual(['src/second.txt']);
  expect((await project.pitwall('kept')).stdout).toContain('Set aside: src/first.txt');
});

test('what setup, gates, workers and hooks leave in another session ends with them', async () => {
  const outlived = `for pid in $(cut -d' ' -f1 $SANDBOX/daemons); do grep -s 'State:.[RS]' /proc/$pid/status >> $SANDBOX/outlived; done`;
  const leaving = (name) => `${outlived}; ${daemon(name)}`;
  const project = makeProject({
    config: { setup: daemon('setup'), gates: [leaving('gate')] },
    script: { coder: { sh: leaving('worker'), write: { 'src/a.txt': 'a\n' } } },
  });
  project.write({ '.git/hooks/commit-msg': `#!/bin/sh\n${leaving('hook')}\n` });

  await runToEnd(project);
  expect(new Set(project.noted('daemons').map((line) => line.split(' ')[1]))).toEqual(
    new Set(['setup', 'gate', 'worker', 'hook']),
  );
  expect(project.noted('outlived')).toEqual([]);
});

test.each([
  ['gate', (command) => ({ config: { gates: [command] } })],
  ['hook', (command) => ({ hooks: { '.git/hooks/commit-msg': `#!/bin/sh\n${command}\n` } })],
])('a %s that outlives its engine is ended by the next, with all that it started', async (name, place) => {
  const { config, hooks = {} } = place(`test -d src || exit 0; ${daemon(name)}; ${waitingGate('slow')}`);
  const project = makeProject({ config });
  project.write(hooks);
  const running = project.pitwall('run');
  await project.reached('slow');
  await killEngine(project);
  await running;
  const left = [project.noted('slow.runs')[0], project.noted('daemons')[0].split(' ')[0]];
  expect(left.filter(isAlive)).toEqual(left);

  const again = runToEnd(project);
  await until(() => project.noted('slow.runs').length === 2);
  expect(left.filter(isAlive)).toEqual([]);
  project.release('slow');
  await again;
  expect(project.roles).toEqual(ROLES);
});
