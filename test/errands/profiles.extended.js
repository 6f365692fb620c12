import { expect, test } from 'vitest';
import { card, makeProject } from '../support/project.js';
import { assignmentOf, kindsOf, reporting } from './support.js';

const RUN_TESTS = 'for t in test/*.sh; do [ ! -f "$t" ] || sh "$t" || exit 1; done';
const FAILING = { write: { 'test/s1.sh': 'grep -q S1 src/S1.txt\n' } };
const tdd = (script, gates = [RUN_TESTS]) => makeProject({ config: { profile: 'tdd', gates }, script });

test('tdd: the tests are seen red, and the Coder cannot change them', async () => {
  const project = tdd({
    'test-writer': FAILING,
    coder: [{ write: { 'test/s1.sh': 'true\n', 'src/S1.txt': 'no\n' }, ref: 'src/S1.txt' }, {}],
  });
  const ran = await project.pitwall('run');
  expect(ran.exitCode, ran.all).toBe(0);
  expect(project.roles).toEqual(['test-writer', 'coder', 'coder', 'reviewer', 'tester']);
  expect(project.calls[1].assignment).toMatch(/is red on the new tests.*Never change .*test\/s1\.sh/s);
  expect(project.read('test/s1.sh')).toBe('grep -q S1 src/S1.txt\n');
});

test.each([
  ['pass already', { write: { 'test/s1.sh': 'true\n' } }],
  ['are not there', {}],
])('tdd: with tests that %s, no Coder starts', async (_, writer) => {
  const project = tdd({ 'test-writer': writer });
  expect((await project.pitwall('run')).stdout).toContain("the Test Writer's tests were not seen to fail");
  expect([new Set(project.roles), kindsOf(project), project.landed()]).toEqual([
    new Set(['test-writer']),
    ['limit'],
    [],
  ]);
});

test('tdd: a gate that is red anyway does not count, and with no gate nothing is spent', async () => {
  const cards = [card('S1', { fields: { Profile: 'tdd' }, gates: ['`test -f src/S1.txt`'] })];
  const project = makeProject({ cards, config: { limits: { attempts: 1 } }, script: { 'test-writer': FAILING } });
  expect((await project.pitwall('run')).stdout).toContain('no gate runs them');
  const gateless = tdd({}, []);
  expect((await gateless.pitwall('run')).stdout).toContain('no gate would run them');
  expect(gateless.roles).toEqual([]);
});

const PLANNER = [
  reporting('Use a list.', { requirements: ['It is sorted.'] }),
  reporting('Use a tree.', { requirements: ['It is balanced.'] }),
];
const workshop = (script) => makeProject({ config: { profile: 'workshop' }, script: { planner: PLANNER, ...script } });
const objecting = (...problems) => ({
  result: { verdict: 'revise', findings: problems.map((problem) => ({ problem })) },
});

test('workshop: a change request goes to the Coder, and the Author proves the requirements and writes docs', async () => {
  const project = workshop({ reviewer: [objecting('Name it.'), {}], author: { write: { 'docs/s1.md': 'S1\n' } } });
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(project.roles).toEqual(['planner', 'coder', 'reviewer', 'coder', 'reviewer', 'author']);
  expect(assignmentOf(project, 'coder')).toMatch(/Use a list\..*S1\.R1: It is sorted\./s);
  expect(project.calls.at(-1).ids).toEqual(['S1.R1']);
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'docs/s1.md', 'src/S1.txt']);
});

test.each([
  ['an unmet requirement', { author: [objecting('Not sorted.'), {}] }],
  ['a block', { reviewer: [{ result: { verdict: 'block', question: 'Not sorted.' } }, {}] }],
])('workshop: %s goes to the Planner with a clean lane, and the old work is kept', async (_, script) => {
  const project = workshop({ ...script, coder: [{ write: { 'src/list.txt': 'list\n' } }, {}] });
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(project.roles.slice(-4)).toEqual(['planner', 'coder', 'reviewer', 'author']);
  expect(assignmentOf(project, 'planner')).toMatch(/Use a list\..*Not sorted\./s);
  expect(assignmentOf(project, 'author')).toContain('S1.R1: It is balanced.');
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/S1.txt']);
  expect((await project.pitwall('kept')).stdout).toContain('before it was planned anew');
});

test('workshop: the same request three times goes to the user, whatever comes with it', async () => {
  const project = workshop({ reviewer: ['One.', 'Two.', 'Three.'].map((other) => objecting('Name it.', other)) });
  expect((await project.pitwall('run')).stdout).toContain('failed the same way 3 times');
  expect([project.roles.filter((role) => role === 'reviewer').length, project.landed()]).toEqual([3, []]);
});
