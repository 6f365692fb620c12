import { expect, test } from 'vitest';
import { assignmentOf, kindsOf, reporting } from '../errands/support.js';
import { card, makeProject } from '../support/project.js';

const asking = (role, request = 'Which parser?') => ({ result: { verdict: 'block', sideTask: { role, request } } });

test('a side task runs as a fresh worker on the work so far, and the asker goes on with its report', async () => {
  const project = makeProject({
    cards: [card('S1')],
    script: {
      coder: [{ ...asking('researcher'), write: { 'src/half.txt': 'half' } }, {}],
      researcher: { ...reporting('Use the one in the platform.'), sh: 'test -f src/half.txt; touch src/probe' },
    },
  });
  const { exitCode, stdout } = await project.pitwall('run');
  expect([exitCode, project.roles]).toEqual([0, ['coder', 'researcher', 'coder', 'reviewer', 'tester']]);
  expect(assignmentOf(project, 'researcher')).toContain('Which parser?');
  expect(assignmentOf(project, 'researcher')).not.toContain('sideTask');
  expect(assignmentOf(project, 'coder')).toContain('Use the one in the platform.');
  expect(project.filesOf().filter((path) => path.startsWith('src'))).toEqual(['src/S1.txt', 'src/half.txt']);
  expect(stdout).not.toContain('Attempt');
});

test('beyond the limit, the request goes to the user', async () => {
  const script = { coder: asking('researcher') };
  const project = makeProject({ cards: [card('S1')], config: { limits: { sideTasks: 1 } }, script });
  expect((await project.pitwall('run')).stdout).toContain('has none left: Which parser?');
  expect([project.roles, kindsOf(project)]).toEqual([['coder', 'researcher', 'coder'], ['blocked']]);
});

test('a worker cannot have just any role launched', async () => {
  const project = makeProject({ cards: [card('S1')], script: { coder: asking('coder') } });
  expect((await project.pitwall('run')).stdout).toMatch(/sideTask.role is "coder". It may be .*researcher/);
  expect([project.roles, kindsOf(project)]).toEqual([['coder', 'coder'], ['no-result']]);
});

test('a side task that is asked for during a pause waits for the next run', async () => {
  const project = makeProject({
    cards: [card('S1')],
    script: { coder: [{ ...asking('researcher'), waitFor: 'pause' }, {}] },
  });
  const run = project.pitwall('run');
  await project.reached('pause');
  await project.pitwall('pause');
  project.release('pause');
  expect([(await run).exitCode, project.roles]).toEqual([3, ['coder']]);
  expect((await project.pitwall('run')).exitCode).toBe(0);
});

test('skipping a step ends its side task', async () => {
  const script = { coder: asking('researcher'), researcher: { waitFor: 'never' } };
  const project = makeProject({ cards: [card('S1')], script });
  const run = project.pitwall('run');
  await project.reached('never');
  await project.pitwall('skip', 'S1');
  expect([(await run).exitCode, project.state.errands]).toEqual([0, undefined]);
});
