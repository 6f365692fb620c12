import { expect, test } from 'vitest';
import { card, makeProject, slot, until } from '../support/project.js';
import { down, models, played } from './stories.js';

test('a standing yes, given ahead of time, asks nothing until it is revoked', async () => {
  const project = makeProject({
    cards: [card('S1'), card('S2')],
    config: { models },
    script: { 'primary:coder': down },
  });

  await project.pitwall('backup', 'coder', 'always', 'Do not wake me');
  expect((await project.pitwall('run', '--until', 'S1')).exitCode).toBe(0);
  await project.pitwall('backup', 'coder', 'never');
  expect((await project.pitwall('run')).exitCode).toBe(3);

  expect(project.calls.filter(({ model }) => model === 'spare')).toMatchObject([{ step: 'S1', role: 'coder' }]);
  expect(project.read('.pitwall/DECISIONS.md')).toMatch(/Do not wake me.*asks before it uses its backup/s);
});

test('a failed backup asks again, and changing the failed slot tries it at once', async () => {
  const project = makeProject({ config: { models }, script: { 'primary:coder': down, spare: down } });
  await project.pitwall('run');
  await project.pitwall('answer', 'Q1', 'backup-always');
  await until(() => project.questions[0]?.id === 'Q2');
  expect(project.questions[0]).toMatchObject({
    options: ['retry'],
    text: expect.stringContaining('spare (the backup)'),
  });

  await project.pitwall('model', 'coder', 'scripted', 'third');

  await until(() => project.landed().length === 1 && !project.enginePid);
  expect(played(project).slice(2, 5)).toEqual(['coder spare', 'coder spare', 'coder third']);
  expect(project.questions).toEqual([]);
});

test('with no backup none is offered, and the question is withdrawn when the primary answers at its time', async () => {
  const notify = 'cat >> $SANDBOX/told';
  const project = makeProject({ user: { notify }, script: { coder: [down, down, {}] } });
  await project.pitwall('run');
  const [{ options, outage }] = project.questions;
  expect(options).toEqual(['retry']);
  expect((await project.pitwall('answer', 'Q1', 'backup')).exitCode).toBe(2);

  project.edit('.pitwall/STATE.yaml', String(outage.retryAt), String(Date.now()));

  await until(() => project.notedJson('told').length === 2);
  expect(project.landed()).toEqual(['Step S1']);
  expect(project.notedJson('told')).toMatchObject([
    { event: 'question', project: project.dir, question: { id: 'Q1', kind: 'model-failure' } },
    { event: 'done' },
  ]);
});

test('a silent worker is ended with its work kept, and the second time it is a question', async () => {
  const project = makeProject({ config: { limits: { idle: '1s' } }, script: { coder: { waitFor: 'never' } } });
  expect((await project.pitwall('run')).exitCode).toBe(3);
  expect(project.questions).toMatchObject([{ kind: 'no-result' }]);
});

test("reaching a step's time budget stops the worker and asks; a yes allows as much again", async () => {
  const project = makeProject({
    config: { budgets: { step: { time: '1s' } } },
    script: { coder: { waitFor: 'more' } },
  });
  expect((await project.pitwall('run')).exitCode).toBe(3);
  expect(project.questions).toMatchObject([{ kind: 'budget', text: expect.stringContaining('its budget is 1.0 s') }]);

  project.release('more');
  project.edit('.pitwall/config.yaml', '1s', '1h');
  await project.pitwall('answer', 'Q1', 'continue');

  expect((await project.pitwall('run')).exitCode).toBe(0);
});

test('a backup that the project does not allow is never offered or started', async () => {
  const harnesses = { cloud: { command: ['sh', '-c', 'echo ran >> $SANDBOX/cloud'] } };
  const config = {
    allow: { harnesses: ['scripted'] },
    models: { main: { primary: slot(), backup: { harness: 'cloud' } } },
  };
  const project = makeProject({ user: { harnesses }, config, script: { coder: down } });

  await project.pitwall('run');

  expect(project.questions[0].options).toEqual(['retry']);
  for (const command of ['backup coder on', 'model coder cloud']) {
    expect(await project.pitwall(...command.split(' '))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('allow.harnesses'),
    });
  }
  expect(project.noted('cloud')).toEqual([]);
});

test('a stopped worker keeps its work, and a note that cannot steer it reaches the next', async () => {
  const project = makeProject({ script: { coder: [{ write: { half: '' }, waitFor: 'never' }, {}] } });
  const running = project.pitwall('run');
  await project.reached('never');

  expect((await project.pitwall('note', 'S1', 'Use', 'cents')).stdout).toContain('from the next launch');
  await project.pitwall('stop', 'S1');
  expect((await running).exitCode).toBe(3);
  expect(project.questions).toMatchObject([{ kind: 'stopped' }]);
  await project.pitwall('run');

  expect(project.calls[1].assignment).toContain('## From the user\n- Use cents');
  expect(project.filesOf()).toContain('half');
});
