import { expect, test } from 'vitest';
import { card, makeProject, slot, until } from '../support/project.js';

const MODELS = ['ada', 'bo', 'cy'];
const config = (more) => ({ models: { main: { primary: slot() }, coder: { team: MODELS.map(slot) } }, ...more });
const cards = [card('S1', { fields: { Race: 3 }, targets: ['src/'] })];
const files = {
  'package.json': '{ "type": "module" }\n',
  'src/abs.js': 'export const abs = (n) => n;\n',
  'test/old.test.js': "import test from 'node:test';\ntest('old', () => {});\n",
};

const testOf = (...cases) =>
  [
    "import assert from 'node:assert';\nimport test from 'node:test';\nimport { abs } from '../src/abs.js';",
    ...cases.map(([given, wanted]) => `test('abs ${given}', () => assert.equal(abs(${given}), ${wanted}));`),
  ].join('\n');

const builds = (body, cases, more) => ({
  write: { 'src/abs.js': `export function abs(n) {\n${body}\n}\n`, 'test/abs.test.js': testOf(...cases) },
  ...more,
});
const out = async (project, ...args) => (await project.pitwall(...args)).all;

test("the racer whose code passes the others' tests lands, and the user can compare and take another", async () => {
  const script = {
    'ada:coder': builds('  return -n;', [[-1, 1]], { waitFor: 'ada', result: { doubts: ['Positive numbers'] } }),
    'bo:coder': builds(
      '  const size = Math.abs(n);\n  return size;',
      [
        [-1, 1],
        [2, 2],
      ],
      { waitFor: 'bo' },
    ),
    'cy:coder': builds('  return 0;', [[-1, 1]], { waitFor: 'cy' }),
  };
  const project = makeProject({ cards, files, script, config: config({ gates: ['node --test'] }) });
  const run = project.pitwall('run');
  for (const name of MODELS) await project.reached(name);
  expect(new Set(project.calls.map(({ cwd }) => cwd)).size).toBe(3);
  expect(await out(project, 'why', 'S1')).toContain('Racer 3 (scripted cy): It is building.');
  for (const name of MODELS) project.release(name);

  expect((await run).exitCode).toBe(0);
  expect(project.roles).toEqual(['coder', 'coder', 'coder', 'reviewer', 'tester']);
  expect(project.read('src/abs.js')).toContain('Math.abs');
  expect(project.calls[3].assignment).not.toContain('Positive numbers');
  const why = "Racer 2 wins, since it alone passes all the others' tests.";
  for (const command of ['why S1', 'race S1', 'report --markdown'])
    expect(await out(project, ...command.split(' '))).toContain(why);
  expect(await out(project, 'race', 'S1', '2', '1')).toMatch(/^- {2}return size;\n\+ {2}return -n;/m);
  expect(await out(project, 'kept')).toMatch(/S1\.racer-1 .*\n?S1\.racer-3 |S1\.racer-3 .*\n?S1\.racer-1 /);
  const wins = async () =>
    JSON.parse(await out(project, 'metrics', '--json'))
      .models.filter(({ wins }) => wins > 0)
      .map(({ name }) => name);
  expect(await wins()).toEqual(['scripted bo']);

  for (const [racer, said] of [
    ['2', 'has already'],
    ['9', 'from 1 to 3'],
    ['x', 'by its number'],
  ])
    expect(await project.pitwall('take', 'S1', racer)).toMatchObject({
      exitCode: 2,
      all: expect.stringContaining(said),
    });
  expect(await out(project, 'take', 'S1', '1')).toContain('is taken back');
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(project.roles.slice(5)).toEqual(['reviewer', 'tester']);
  expect(project.read('src/abs.js')).toContain('return -n');
  expect(project.calls[5].assignment).toContain('Positive numbers');
  expect(await wins()).toEqual(['scripted ada']);
  const { products } = JSON.parse(await out(project, 'trace', 'S1', '--json'));
  expect(products.map(({ madeBy }) => madeBy.map(({ slot }) => slot))).toEqual([['scripted bo'], ['scripted ada']]);
});

test.for([
  ['always', 2, 'its tests miss the fewest mutants'],
  ['off', 1, 'its change to the code is the smallest'],
])('with mutants %s, racer %i wins, since %s', async ([mutants, winner, why]) => {
  const script = {
    'ada:coder': builds('  if (n < 0) n = 1;\n  return n;', [[-1, 1]]),
    'bo:coder': builds('  if (n === -1) {\n    return 1;\n  }\n  return n;', [
      [-1, 1],
      [2, 2],
    ]),
  };
  const project = makeProject({
    cards: [card('S1', { fields: { Race: 2 }, targets: ['src/'] })],
    files,
    script,
    config: config({ gates: ['node --test'] }),
    user: { mutants },
  });
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(JSON.parse(await out(project, 'race', 'S1', '--json'))).toMatchObject({
    winner,
    outcome: expect.stringContaining(why),
  });
});

test('a race survives a pause, a note reaches every racer, and the user takes another while the winner is judged', async () => {
  const racer = (name) => [
    { write: { [`src/${name}.txt`]: 'half\n' }, waitFor: name },
    { write: { 'src/done.txt': name } },
  ];
  const script = {
    ...Object.fromEntries(MODELS.map((name) => [`${name}:coder`, racer(name)])),
    reviewer: [{ waitFor: 'judging' }, {}],
  };
  const project = makeProject({ cards, script, config: config({ gates: ['test -f README.md'] }) });
  const first = project.pitwall('run');
  for (const name of MODELS) await project.reached(name);
  await project.pitwall('pause', '--now');
  await first;
  await until(() => !project.read('.pitwall/STATE.yaml').includes('startedAt'));
  await project.pitwall('note', 'S1', 'Mind the gap');

  const second = project.pitwall('run');
  await project.reached('judging');
  expect(project.calls.slice(3, 6).map(({ assignment }) => assignment.includes('Mind the gap'))).toEqual([
    true,
    true,
    true,
  ]);
  expect((await project.pitwall('take', 'S1', '3')).exitCode).toBe(0);
  expect((await second).exitCode).toBe(0);
  expect(project.git('ls-files', 'src')).toBe('src/cy.txt\nsrc/done.txt');
  expect(project.roles.slice(6)).toEqual(['reviewer', 'reviewer', 'tester']);
  await project.pitwall('restore', 'S1.racer-1', '--branch', 'first');
  expect(project.git('show', 'first:src/done.txt')).toBe('ada');
});

test('at the limit a race is offered, and if none is green the best goes on with what the others showed', async () => {
  const writes = (...texts) => texts.map((text) => ({ write: { 'src/answer.txt': text } }));
  const script = {
    'ada:coder': writes('alone\n', 'a\n', 'right\n'),
    'bo:coder': writes('from\nbo\n'),
    'cy:coder': writes('from\ncy\n'),
  };
  const gate = 'grep right src/answer.txt || { echo "FAIL: $(tail -1 src/answer.txt) is wrong"; exit 1; }';
  const project = makeProject({
    cards: [card('S1', { gates: [`\`${gate}\` exits 0`] })],
    script,
    config: config({ limits: { attempts: 1 } }),
  });
  await project.pitwall('run');
  await project.pitwall('answer', 'Q1', 'race');
  project.edit('.pitwall/config.yaml', 'attempts: 1', 'attempts: 2');
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(project.roles).toEqual([...Array(5).fill('coder'), 'reviewer', 'tester']);
  expect(project.calls[4].assignment).toMatch(/What the other racers showed.*FAIL: bo is wrong.*FAIL: cy is wrong/s);
});
