import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, until } from '../support/project.js';
import { isAlive, killEngine, noProcessLeft } from './processes.js';
import { codeOf, crashedHalfWay, daemon, halfWay, journalOf, ROLES, runToEnd, waitingGate } from './stories.js';

test('the result of a worker that finished while there was no engine is taken, and not paid for again', async () => {
  const { project } = await crashedHalfWay();
  project.release('go');
  await noProcessLeft(project);

  await runToEnd(project);
  expect(project.roles).toEqual(ROLES);
  expect(codeOf(project)).toEqual(['src/first.txt']);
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

test('an ACP worker outlives its engine too, and the next engine takes its result', async () => {
  const project = makeProject({
    config: { limits: { attempts: 1 } },
    user: {
      harnesses: { scripted: { acp: [process.execPath, join(import.meta.dirname, '../harness/acp-agent.js')] } },
    },
    env: { AGENT_RUNS: `mkdir -p src; echo a > src/a; ${waitingGate('go')}` },
  });
  project.edit('.pitwall/config.yaml', 'model: primary', 'model: large');
  const running = project.pitwall('run');
  await project.reached('go');
  await killEngine(project);
  await running;

  const again = project.pitwall('run');
  await until(async () => (await project.status()).state === 'running');
  expect(project.noted('go.runs').filter(isAlive)).toHaveLength(1);
  project.release('go');
  await again;
  expect(project.noted('go.runs')).toHaveLength(1);
  expect(journalOf(project)).toContainEqual(expect.stringMatching(/^Coder: .*large low yes/));
});
