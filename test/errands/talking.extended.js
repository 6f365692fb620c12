import { expect, test } from 'vitest';
import { card, makeProject, writeFiles } from '../support/project.js';
import { assignmentOf, reporting } from './support.js';

test('Main answers from the three files and the conversation, and starts no step', async () => {
  const project = makeProject({ script: { 'main:1:main': reporting('S1 is next.'), main: reporting('As I said.') } });
  await project.pitwall('decide', 'Prices are cents', 'Floats drift.');
  const first = await project.pitwall('ask', 'main', 'Where do we stand?');
  expect([first.exitCode, first.stdout]).toEqual([0, expect.stringContaining('│ S1 is next.')]);
  expect(assignmentOf(project, 'main')).toMatch(/## S1 — Step S1.*## STATE.yaml.*Floats drift.*## Recent events/s);

  await project.pitwall('pause');
  await project.pitwall('ask', 'Main', 'And then?');
  expect(assignmentOf(project, 'main')).toMatch(/Where do we stand\?.*S1 is next\..*And then\?/s);
  expect(project.roles).toEqual(['main', 'main']);
  expect(new Set(project.calls.map(({ pid }) => pid)).size).toBe(2);
  expect((await project.status()).state).toBe('paused');
});

test('the answer is printed however long the disk takes to flush the state', async () => {
  const project = makeProject({ script: { main: reporting('S1 is next.') } });
  const slowFlush = "require('node:fs').fsyncSync = () => require('node:child_process').execSync('sleep 0.2');";
  writeFiles(project.sandbox, { 'slow-disk.cjs': slowFlush });
  project.env.NODE_OPTIONS = `--require "${project.sandbox}/slow-disk.cjs"`;

  expect((await project.pitwall('ask', 'main', 'Well?')).stdout).toContain('│ S1 is next.');
});

test('Main can be asked while a worker runs, and the work goes on', async () => {
  const project = makeProject({ script: { coder: { waitFor: 'coding' }, main: reporting('The Coder is at it.') } });
  const running = project.pitwall('run');
  await project.reached('coding');
  expect((await project.pitwall('ask', 'main', 'Well?')).stdout).toContain('The Coder is at it.');
  project.release('coding');
  expect((await running).exitCode).toBe(0);
  expect(project.landed()).toHaveLength(1);
  expect(assignmentOf(project, 'reviewer')).not.toContain('The Coder is at it.');
});

test('a command that Main proposes runs only when the user confirms it', async () => {
  const commands = [
    { argv: ['skip', 'S1'], why: 'It is not needed.' },
    { argv: ['pitwall', 'add', "It's new; $(touch x)"], why: 'You asked.' },
    { argv: ['import', '/etc/passwd'], why: 'No.' },
    { argv: ['answer', 'Q1', 'run'], why: 'No.' },
    { argv: ['note', 'S1', 'a\nb'], why: 'No.' },
  ];
  const project = makeProject({ cards: [card('S1')], script: { main: reporting('Two things.', { commands }) } });
  const { exitCode, stdout } = await project.pitwall('ask', 'main', 'Tidy up');
  expect([exitCode, project.questions.length]).toEqual([0, 2]);
  expect(stdout).toContain('3 of the commands that Main proposed cannot be offered');
  expect(stdout).toContain(`pitwall add 'It'\\''s new; $(touch x)'`);
  expect((await project.status()).steps).toMatchObject([{ status: 'todo' }]);

  await project.pitwall('answer', 'Q1', 'decline');
  expect((await project.pitwall('answer', 'Q2', 'run')).stdout).toContain('Added S2');
  expect((await project.status()).steps).toMatchObject([{ status: 'todo' }, { title: "It's new; $(touch x)" }]);
  expect(project.has('x')).toBe(false);
});

test('a turn that waits behind a failed one tries that again, and says what holds it', async () => {
  const project = makeProject({ script: { main: { exit: 1 } } });
  await project.pitwall('ask', 'main', 'Hello');
  const { exitCode, stdout } = await project.pitwall('ask', 'main', 'Hello again');
  expect([exitCode, stdout]).toEqual([3, expect.stringMatching(/Main's model failed.*main:2 waits on Q1 too/s)]);
  project.script({ main: reporting('Here.') });
  expect((await project.pitwall('ask')).exitCode).toBe(0);
  expect(project.state.conversation.turns.map(({ human }) => human)).toEqual(['Hello', 'Hello again']);
});

test('asking Main during a pause starts no other errand', async () => {
  const project = makeProject({ script: { architect: { waitFor: 'pause' } } });
  const planning = project.pitwall('plan', 'A shop');
  await project.reached('pause');
  await project.pitwall('pause', '--now');
  expect((await planning).stdout).toContain('plan:1 is paused. `pitwall plan` goes on with it.');
  expect((await project.pitwall('ask', 'main', 'Why so slow?')).exitCode).toBe(0);
  expect([project.roles, project.state.errands]).toMatchObject([['architect', 'main'], [{ paused: true }]]);
});

test('code that Pitwall writes goes nowhere, and voids its answer', async () => {
  const main = [{ write: { 'README.md': 'Mine\n' }, ...reporting('I fixed it.') }, reporting('I cannot write.')];
  const project = makeProject({ script: { main } });
  const { stdout } = await project.pitwall('ask', 'main', 'Fix it');
  expect(stdout).toContain('│ I cannot write.');
  expect(project.state.conversation.turns).toHaveLength(1);
  expect([project.read('README.md'), project.landed()]).toEqual(['# Shop\n', []]);
});

test('at its share of the window the conversation is folded into a checkpoint', async () => {
  const long = (word) => reporting(`${word} ${'talk '.repeat(1000)}`, { checkpoint: `We got to ${word}.` });
  const script = { 'main:1:main': long('first'), 'main:2:main': long('second'), main: reporting('Yes.') };
  const project = makeProject({ config: { conversation: { warn: '1%', fold: '1%' } }, script });
  await project.pitwall('ask', 'main', 'One');
  expect((await project.pitwall('ask', 'main', 'Two')).stdout).toContain('folded into a checkpoint');
  await project.pitwall('ask', 'main', 'Three');
  expect(assignmentOf(project, 'main')).toMatch(/We got to second\..*second talk/s);
  expect(assignmentOf(project, 'main')).not.toContain('first talk');

  project.edit('.pitwall/config.yaml', 'fold: 1%', 'fold: 0.28');
  expect((await project.pitwall('ask', 'main', 'Four')).stderr).toContain('conversation.fold must be a percentage');
});
