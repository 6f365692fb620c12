import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/project.js';
import { isAlive, noProcessLeft } from './processes.js';
import { codeOf, crashedHalfWay, halfWay, ROLES, runToEnd, waitingGate } from './stories.js';

/** All at once, since a live engine starts to fill the folder again as soon as it misses something. */
function remove(folder) {
  renameSync(folder, `${folder}.gone`);
  rmSync(`${folder}.gone`, { recursive: true, maxRetries: 5 });
}

test('with the evidence deleted while paused, the step goes on at the same stage', async () => {
  const { project, running } = await halfWay();
  await project.pitwall('pause');
  project.release('go');
  await running;
  await noProcessLeft(project);
  remove(project.evidenceDir);

  await runToEnd(project);
  expect(project.roles).toEqual(ROLES);
  expect(codeOf(project)).toEqual(['src/first.txt']);
});

test('with the evidence deleted after a crash, the worker is ended and its stage is run again', async () => {
  const { project } = await crashedHalfWay();
  remove(project.evidenceDir);

  await runToEnd(project);
  expect(project.roles).toEqual(['coder', ...ROLES]);
  expect(codeOf(project)).toEqual(['src/second.txt']);
});

test('a pass whose lane is gone is not believed and costs no attempt', async () => {
  const { project } = await crashedHalfWay();
  project.release('go');
  await noProcessLeft(project);
  remove(project.calls[0].cwd);

  const { stdout } = await runToEnd(project);
  expect(stdout).not.toContain('Attempt');
  expect(project.roles).toEqual(['coder', ...ROLES]);
  expect(codeOf(project)).toEqual(['src/second.txt']);
});

test('with the evidence deleted under a worker and again under a gate, the step lands without a question', async () => {
  const { project, running } = await halfWay({ config: { gates: [`${waitingGate('slow')}; test -f src/second.txt`] } });
  remove(project.evidenceDir);
  await project.reached('slow');
  remove(project.evidenceDir);
  project.release('slow');

  const { exitCode, all } = await running;
  expect(exitCode, all).toBe(0);
  expect(project.roles).toEqual(['coder', ...ROLES]);
  expect(codeOf(project)).toEqual(['src/second.txt']);
  await noProcessLeft(project);
});

test('a project that was moved after a crash, with a link left behind, brings its work along', async () => {
  const { project, worker } = await crashedHalfWay();
  const [from, to] = [project.root, join(project.sandbox, 'new place')];
  renameSync(from, to);
  symlinkSync(to, from);
  project.root = to;

  const { stdout } = await runToEnd(project);
  expect(stdout).toContain(`The project came from ${from}`);
  expect(stdout).not.toContain('opened on main');
  expect(isAlive(worker)).toBe(false);
  expect(codeOf(project)).toEqual(['src/first.txt', 'src/second.txt']);
});

test('a project that is moved under its engine leaves nothing running, and goes on in its new place', async () => {
  const { project, running } = await halfWay();
  const to = join(project.sandbox, 'moved');
  renameSync(project.root, to);
  project.root = to;
  expect(await running).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('moved') });
  await noProcessLeft(project);

  await runToEnd(project);
  expect(codeOf(project)).toEqual(['src/first.txt', 'src/second.txt']);
});

test('a copy of a project goes its own way, and leaves the original’s worker and lane alone', async () => {
  const { project, running, worker } = await halfWay();
  const [original, copy] = [project.root, join(project.sandbox, 'copy')];
  cpSync(original, copy, { recursive: true });

  project.root = copy;
  project.trust();
  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(0);
  expect(codeOf(project)).toEqual(['src/second.txt']);
  expect(isAlive(worker)).toBe(true);

  project.root = original;
  project.release('go');
  expect((await running).exitCode).toBe(0);
  expect(codeOf(project)).toEqual(['src/first.txt']);
});

test('work that 0.1.0 left in a worktree is taken up, and the worktree is removed', async () => {
  const { project } = await crashedHalfWay();
  project.release('go');
  await noProcessLeft(project);
  const [home, run] = [join(project.evidenceDir, 'lanes/1'), join(project.evidenceDir, 'runs', project.calls[0].run)];
  const worktree = join(home, 'lane-1');
  project.sh(`git worktree add -q --detach ${worktree}; mv ${project.lane()}/src ${worktree}; rm -r ~/pitwall-lanes
    echo ../../../../${relative(project.sandbox, worktree)}/.git > .git/worktrees/lane-1/gitdir`);
  const { environment, ...request } = JSON.parse(readFileSync(join(run, 'request.json'), 'utf8'));
  writeFiles(run, { 'request.json': JSON.stringify({ ...request, cwd: worktree, lane: worktree }) });
  writeFiles(home, { 'notes.json': JSON.stringify({ gitDir: `${project.root}/.git/worktrees/lane-1`, ignored: {} }) });

  await runToEnd(project);
  expect(project.roles).toEqual(ROLES);
  expect(codeOf(project)).toEqual(['src/first.txt']);
  expect([project.has('.git/worktrees/lane-1'), existsSync(worktree)]).toEqual([false, false]);
});
