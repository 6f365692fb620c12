import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { request, serve } from '../../src/project/socket.ts';
import { card, makeProject, until } from '../support/project.js';
import { isAlive, noProcessLeft } from './processes.js';
import {
  codeOf,
  crashedHalfWay,
  HALF_WAY,
  halfWay,
  journalSays,
  PAUSED,
  ROLES,
  runToEnd,
  said,
  waitingGate,
} from './stories.js';

test('each way to stop at once ends the worker, says so and keeps its work, and none costs an attempt', async () => {
  const twice = (pid, signal) => {
    for (const _ of [1, 2]) if (isAlive(pid)) process.kill(pid, signal);
  };
  const ways = {
    async 'pause --now'(project) {
      const replies = await Promise.all([1, 2].map(() => said(project.pitwall('pause', '--now'))));
      expect(replies.join()).toContain('stopping 1 running worker');
    },
    async 'Ctrl-C twice'(project, running) {
      running.kill('SIGINT');
      await journalSays(project, 'Pausing after 1 running worker');
      running.kill('SIGINT');
      expect((await running).stderr).toContain('Press Ctrl-C again');
    },
    'SIGTERM to run': (_, running) => twice(running.pid, 'SIGTERM'),
    'SIGTERM to the engine': (project) => twice(project.enginePid, 'SIGTERM'),
    'SIGHUP to the engine': (project) => twice(project.enginePid, 'SIGHUP'),
  };
  const turns = Object.keys(ways).map((_, at) => ({ write: { [`src/${at}.txt`]: 'part\n' }, waitFor: `stop${at}` }));
  const project = makeProject({ script: { coder: [...turns, {}] } });

  for (const [at, [way, stop]] of Object.entries(ways).entries()) {
    const running = project.pitwall('run');
    await project.reached(`stop${at}`);
    await stop(project, running);
    expect(await running, way).toMatchObject(PAUSED);
    expect((await running).stdout, way).toContain('Paused: stopping 1 running worker, with the work kept.');
    await noProcessLeft(project);
  }
  expect((await runToEnd(project)).stdout).not.toContain('Attempt');
  expect(codeOf(project)).toEqual([...turns.flatMap(({ write }) => Object.keys(write)), 'src/S1.txt']);
});

test('a gate is ended by `pause --now` and waited for by `pause`, and a finished one is not run again', async () => {
  const project = makeProject({ config: { gates: [waitingGate('slow')] } });
  let running = project.pitwall('run');
  await project.reached('slow');
  expect(await said(project.pitwall('pause', '--now'))).toContain('stopping the running gates');
  expect(await running).toMatchObject(PAUSED);
  await noProcessLeft(project);

  running = project.pitwall('run');
  await until(() => project.noted('slow.runs').length === 2);
  expect(await said(project.pitwall('pause'))).toContain('Pausing after the running gates');
  project.release('slow');
  expect(await running).toMatchObject(PAUSED);
  expect(project.roles).toEqual(['coder']);

  await runToEnd(project);
  expect(project.noted('slow.runs')).toHaveLength(2);
  expect(project.roles).toEqual(ROLES);
});

test('`pause --now` ends a worker whose engine has died, even while the settings are broken', async () => {
  const { project } = await crashedHalfWay();
  const settings = project.read('.pitwall/config.yaml');
  project.write({ '.pitwall/config.yaml': 'gates: [' });
  expect(await said(project.pitwall('pause', '--now'))).toContain('stopping 1 running worker');
  await noProcessLeft(project);

  project.write({ '.pitwall/config.yaml': settings });
  await runToEnd(project);
  expect(codeOf(project)).toEqual(['src/first.txt', 'src/second.txt']);
});

test('the work goes on when the terminal hangs up, and another `run` attaches to it', async () => {
  const { project, running, worker } = await halfWay();
  running.kill('SIGHUP');
  expect(await running).toMatchObject({ exitCode: 129, stderr: expect.stringContaining('the work goes on') });
  expect(isAlive(worker)).toBe(true);

  const attached = project.pitwall('run');
  attached.stderr.once('data', () => project.release('go'));
  expect(await attached).toMatchObject({ exitCode: 0, stderr: 'Attached to the engine that is already running.' });
  expect(project.roles).toEqual(ROLES);
});

test('`run --detach --until` returns at once, and its engine exits when that step has landed', async () => {
  const project = makeProject({ cards: [card('S1'), card('S2')], script: HALF_WAY });
  expect(await said(project.pitwall('run', '--detach', '--until', 'S1'))).toContain('Running in the background');
  project.release('go');
  await noProcessLeft(project);
  expect(project.landed()).toEqual(['Step S1']);
  expect(project.enginePid).toBeUndefined();
  expect((await runToEnd(project, '--until', 'S1')).stdout).toBe('S1 is finished, and the run was to stop there.');
});

function freezeEngine(project) {
  const pid = project.enginePid;
  process.kill(pid, 'SIGSTOP');
  return pid;
}

const heardFrom = (running, words) =>
  new Promise((resolve) => running.stderr.on('data', (text) => String(text).includes(words) && resolve()));

test.each([
  ['`pause --now`', (project) => said(project.pitwall('pause', '--now'))],
  [
    'a second Ctrl-C',
    async (_, running) => {
      running.kill('SIGINT');
      await heardFrom(running, 'Press Ctrl-C again');
      running.kill('SIGINT');
      return (await running).all;
    },
  ],
])('%s ends a frozen engine and its worker, says so, and keeps the work', async (_, stop) => {
  const { project, running, worker } = await halfWay();
  const engine = freezeEngine(project);
  const told = await stop(project, running);
  expect(told).toContain(`The engine (process ${engine}) gave no sign of life`);
  expect(told).toContain('stopping 1 running worker, with the work kept');
  expect(await running).toMatchObject(PAUSED);
  await noProcessLeft(project);
  expect([engine, worker].filter(isAlive)).toEqual([]);

  expect((await runToEnd(project)).stdout).not.toContain('Attempt');
  expect(codeOf(project)).toEqual(['src/first.txt', 'src/second.txt']);
});

test('`pause --now` ends the gate of a frozen engine', async () => {
  const project = makeProject({ config: { gates: [waitingGate('slow')] } });
  await said(project.pitwall('run', '--detach'));
  await project.reached('slow');
  freezeEngine(project);
  expect(await said(project.pitwall('pause', '--now'))).toContain('so it was ended');
  await noProcessLeft(project);
  expect(project.read('.pitwall/STATE.yaml')).toContain('paused: true');
});

test('orders to a frozen engine are given up, and not carried out when it wakes', async () => {
  const { project, running } = await halfWay();
  const warned = heardFrom(running, 'pitwall pause --now');
  const engine = freezeEngine(project);
  for (const given of await Promise.all([project.pitwall('skip', 'S1'), project.pitwall('pause')])) {
    expect(given).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/not carried out.*pitwall pause --now/) });
  }
  await warned;
  process.kill(engine, 'SIGCONT');
  project.release('go');
  expect(await running).toMatchObject({ exitCode: 0 });
  expect(project.landed()).toEqual(['Step S1']);
});

test('an order may take longer than the silence that its client would bear', async () => {
  const path = join(makeProject().sandbox, 'private', 'slow.sock');
  onTestFinished(await serve(path, () => sleep(5000, { text: 'Rewound.' })));
  const reply = await request(path, { type: 'trouble' }, 2000);
  reply.close();
  expect(reply.text).toBe('Rewound.');
});
