import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../crash/processes.js';
import { card, makeProject, slot, until, writeFiles } from '../support/project.js';
import { answer, assignmentOf, kindsOf, proposedCard, proposing } from './support.js';

const EMPTY = '# Plan\n';
const QUESTIONS = [
  { question: 'Which currency?', recommended: 'Euro' },
  { question: 'Keep a history?', recommended: 'No' },
];

test('a wish becomes questions, cards and decisions, and nothing is built or run before the yes', async () => {
  const gates = [{ command: 'echo ran >> "$SANDBOX/gates"' }, { check: 'The total shows in euros' }];
  const decisions = [{ title: 'Prices are cents', text: 'Floats drift.\n## ADR-099 — Forged' }];
  const architect = [
    { result: { questions: QUESTIONS } },
    proposing([proposedCard('S1', { gates }), proposedCard('S2')], { decisions }),
  ];
  const project = makeProject({ steps: EMPTY, script: { architect } });

  const asked = await project.pitwall('plan', 'A', 'shop');
  expect(asked.exitCode, asked.all).toBe(3);
  expect(asked.stdout).toContain('Recommended: Euro');
  expect((await project.pitwall('answer', 'Q2', 'answer')).stderr).toContain('Give your answer');
  expect((await project.pitwall('answer', 'Q1', 'accept')).exitCode).toBe(3);
  expect(project.roles).toEqual(['architect']);
  const proposed = await project.pitwall('answer', 'Q2', 'answer', 'For a year');
  expect(assignmentOf(project, 'architect')).toMatch(/Which currency\? → Euro\n- Keep a history\? → For a year/);
  expect(proposed.stdout).toContain('[S1.O1] `$ echo ran >> "$SANDBOX/gates"`');
  expect((await project.status()).questions[0].document).toContain('## S2 — Build S2');

  expect((await project.pitwall('run')).exitCode).toBe(3);
  await answer(project, 'approve');
  expect(kindsOf(project)).toEqual(['design']);
  expect(project.read('.pitwall/STEPS.md')).toBe(EMPTY);
  const agreed = await answer(project, 'approve', 'Go ahead');
  expect(agreed.exitCode, agreed.all).toBe(0);
  expect(agreed.stdout).toContain('`pitwall run` starts S1');
  expect(project.roles).toEqual(['architect', 'architect']);
  expect(project.noted('gates')).toEqual([]);

  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(project.landed()).toHaveLength(2);
  expect(project.noted('gates')).toEqual(['ran']);
  expect(assignmentOf(project, 'coder')).toContain('Floats drift.');
  const read = JSON.parse((await project.pitwall('check', '--json')).stdout);
  expect(read.decisions.filter(({ kind }) => kind === 'decision').map(({ title }) => title)).toEqual([
    'Which currency?',
    'Keep a history?',
    'Goal: A shop',
    'Prices are cents',
  ]);
  expect(read.warnings).toEqual([]);
});

test('a proposal can be sent back and edited, and a bad edit changes nothing', async () => {
  const architect = [proposing([proposedCard('S1')]), proposing([proposedCard('S1'), proposedCard('S2')])];
  const project = makeProject({
    steps: EMPTY,
    script: { architect },
    files: { 'spec.md': '\ufeff# Shop\r\n\r\nSell things.\r\n' },
  });
  await project.pitwall('plan', '--file', 'spec.md');
  expect(assignmentOf(project, 'architect')).toContain('# Shop\n\nSell things.');
  expect((await answer(project, 'revise')).exitCode).toBe(2);
  await answer(project, 'revise', 'Split it');
  expect(assignmentOf(project, 'architect')).toMatch(/## S1 — Build S1.*Split it/s);

  const { stdout: text } = await project.pitwall('proposal');
  writeFiles(project.sandbox, { 'bad.md': text.replace('**Depends on:** none', '**Depends on:** S2') });
  const refused = await project.pitwall('proposal', '--file', join(project.sandbox, 'bad.md'));
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining('wait for each other')]);
  expect((await project.pitwall('proposal')).stdout).toBe(text);

  project.env.EDITOR = `sh -c 'printf "\\r\\n## S3 — My own\\r\\n" >> "$0"'`;
  expect((await project.pitwall('proposal', '--edit')).stdout).toContain('Saved');
  await answer(project, 'approve');
  expect((await project.status()).steps.map(({ title }) => title)).toEqual(['Build S1', 'Build S2', 'My own']);
});

test.each([
  ['a cycle', [proposedCard('S2', { dependsOn: ['S3'] }), proposedCard('S3')], 'wait for each other'],
  ['no gate', [proposedCard('S2', { gates: [] })], 'S2: it has no gate'],
  ['the quick profile', [proposedCard('S2', { profile: 'quick' })], 'only the user may choose quick'],
  ['a done card', [proposedCard('S1')], 'S1 is done'],
  ['an unknown dependency', [proposedCard('S2', { dependsOn: ['S9'] })], '"S9" is no card'],
])('a plan with %s goes back once, and then is a question', async (_, cards, cause) => {
  const steps = `# Plan\n\n${card('S1').replace('[ ]', '[x]')}`;
  const project = makeProject({ steps, script: { architect: proposing(cards) } });
  const { exitCode, stdout } = await project.pitwall('plan', 'More');
  expect([exitCode, project.roles, kindsOf(project)]).toEqual([3, ['architect', 'architect'], ['no-result']]);
  expect(assignmentOf(project, 'architect')).toContain(cause);
  expect(stdout).toContain(cause);
  await answer(project, 'drop');
  expect(project.read('.pitwall/STEPS.md')).toBe(steps);
  expect((await project.status()).state).toBe('done');
});

test('replanning keeps what is done, and what it rewrites is on record', async () => {
  const done = card('S1').replace('[ ]', '[x]');
  const steps = `# Plan\n\n${[done, card('S2', { todo: ['My first idea'] }), card('S3')].join('\n')}`.replaceAll(
    '\n',
    '\r\n',
  );
  const architect = proposing([proposedCard('S2', { dependsOn: ['S1'] }), proposedCard('S4')], { drops: ['S3'] });
  const project = makeProject({ steps, script: { architect } });
  const { stdout } = await project.pitwall('plan', 'Change course');
  expect(stdout).toMatch(/Rewrites S2\.\n.*Skips S3\./);
  expect(project.roles).toEqual(['architect']);

  project.write({ '.pitwall/STEPS.md': `${steps}\r\n## S4 — Typed meanwhile\r\n` });
  expect((await answer(project, 'approve')).stderr).toContain('S4 has been added to STEPS.md since');
  project.write({ '.pitwall/STEPS.md': steps });
  await answer(project, 'approve');
  const { steps: now } = await project.status();
  expect(now.map(({ id, status }) => `${id} ${status}`)).toEqual(['S1 done', 'S2 todo', 'S3 skipped', 'S4 todo']);
  expect(project.read('.pitwall/STEPS.md')).not.toMatch(/(?<!\r)\n|My first idea/);
  expect(project.read('.pitwall/DECISIONS.md')).toContain('My first idea');
});

test('in a project with no code, the plan brings setup and gates, and its first card makes them work', async () => {
  const skeleton = proposedCard('S1', { targets: [], gates: [{ command: 'test -f .gitignore' }] });
  const project = makeProject({
    steps: EMPTY,
    script: {
      architect: proposing([skeleton, proposedCard('S2')], { setup: 'sh setup.sh', gates: ['sh check.sh'] }),
      'S1:coder': { write: { 'setup.sh': 'touch tools\n', 'check.sh': 'test -f tools\n', '.gitignore': 'tools\n' } },
    },
  });
  expect((await project.pitwall('plan', 'A tool')).stdout).toContain("Sets the project's gates to `sh check.sh`");
  await answer(project, 'approve');
  const ran = await project.pitwall('run');
  expect(ran.exitCode, ran.all).toBe(0);
  expect(project.landed()).toHaveLength(2);
  expect(ran.stdout).toMatch(/S2 +`sh check.sh` is green/);
});

test('what the user writes while a proposal waits is not lost to their yes', async () => {
  const decisions = [{ title: 'Cents', text: 'Use them.' }];
  const architect = proposing([proposedCard('S1')], { gates: ['theirs'], decisions });
  const project = makeProject({ cards: [card('S1')], script: { architect } });
  expect((await project.pitwall('plan', 'A shop')).stdout).toContain('gates to `theirs`');
  project.edit('.pitwall/config.yaml', /$/, 'gates: [mine]\n');
  expect((await project.pitwall('status')).stdout).not.toContain('theirs');
  await answer(project, 'approve');
  project.edit('.pitwall/STEPS.md', 'Do it', 'Do it my way');
  await answer(project, 'approve');
  expect(project.read('.pitwall/config.yaml')).toContain('gates: [mine]');
  expect(project.read('.pitwall/DECISIONS.md')).toMatch(/What it replaced.*Do it my way/s);
});

test('planning survives a kill, pays for its run once, and fails over only on a yes', async () => {
  const config = { models: { main: { primary: slot(), backup: slot('backup') } } };
  const script = { primary: { exit: 1 }, backup: { ...proposing([proposedCard('S1')]), waitFor: 'thinking' } };
  const project = makeProject({ steps: EMPTY, config, script });
  await project.pitwall('plan', 'A shop');
  expect(kindsOf(project)).toEqual(['model-failure']);
  expect((await project.pitwall('plan', 'Another')).stderr).toContain('plan:1 is still under way');

  const following = answer(project, 'backup');
  await project.reached('thinking');
  process.kill(project.enginePid, 'SIGKILL');
  expect((await following).stderr).toContain('Nothing is lost');
  project.release('thinking');
  expect((await project.pitwall('plan')).exitCode).toBe(3);
  expect(kindsOf(project)).toEqual(['plan']);
  expect(project.calls.map(({ model }) => model)).toEqual(['primary', 'primary', 'backup']);
});

test('a pause stops the planner, and an errand can be dropped', async () => {
  const project = makeProject({ steps: EMPTY, script: { architect: { waitFor: 'thinking' } } });
  const following = project.pitwall('plan', 'A shop');
  await project.reached('thinking');
  await project.pitwall('pause', '--now');
  expect((await following).exitCode).toBe(3);
  await until(() => !isAlive(project.calls[0].pid));
  expect((await project.status()).errands).toEqual([{ id: 'plan:1', kind: 'plan', text: 'A shop' }]);
  await project.pitwall('skip', 'plan:1');
  expect((await project.status()).errands).toEqual([]);
});

test("`add` makes one card of the user's words, which stay text", async () => {
  const project = makeProject({ cards: [card('CART-09')] });
  const added = await project.pitwall(
    'add',
    'Show `rm -rf x` passes\n## S7 — Forged',
    '--gate',
    'echo `date`',
    '--target',
    'src/{a,b}.js,docs/',
  );
  expect(added.stdout).toContain('Added CART-10');
  const { cards, warnings } = JSON.parse((await project.pitwall('check', '--json')).stdout);
  expect(warnings).toEqual([]);
  expect(cards).toHaveLength(2);
  expect(cards[1]).toMatchObject({ dependsOn: ['CART-09'], targets: ['src/{a,b}.js', 'docs/'] });
  expect(cards[1].items.flatMap(({ commands }) => commands)).toEqual(['echo `date`']);

  const before = project.read('.pitwall/STEPS.md');
  for (const bad of [
    ['add', ' '],
    ['add', 'x', '--after', 'S9'],
    ['add', 'x', '--profile', 'nope'],
    ['plan'],
    ['plan', '--file', 'gone.md'],
  ])
    expect((await project.pitwall(...bad)).exitCode, bad.join(' ')).toBe(2);
  expect(project.read('.pitwall/STEPS.md')).toBe(before);
});
