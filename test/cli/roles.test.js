import { expect, test } from 'vitest';
import { card, makeProject } from '../support/project.js';

const roleFile = (settings) => `---\n${settings}\n---\nCheck each sum against the ledger.\n`;

test('one file adds a role, which is listed, explained from both ends, drawn and covered by the Reviewer', async () => {
  const project = makeProject({
    files: {
      '.pitwall/roles/Accountant.md': roleFile(
        'version: 3\nwhen: "Money moves.\\e[2J"\nkinds: [billing]\nwrites: targets\nrelations: { may_trigger: [dba] }',
      ),
    },
  });
  const [list, one, other, graph, all] = await Promise.all(
    [[], ['accountant'], ['DBA'], ['--graph'], ['--json']].map((args) => project.pitwall('roles', ...args)),
  );

  expect(list.stdout).toMatch(/^Build\n( {2}.*\n)* {2}accountant +Money moves\.$/m);
  expect(one.stdout).toMatch(/^Accountant, version 3\n/);
  expect(one.stdout).toMatch(
    /Kinds of task +billing\nSupported by +researcher\nEvaluated by +reviewer\nMay trigger +dba\n/,
  );
  expect(one.stdout).toContain(`│ Check each sum against the ledger.\n\n${project.dir}/.pitwall/roles/Accountant.md`);
  expect(other.stdout).toMatch(/Evaluates +migrator\nTriggered by +data-modeler\nMay be triggered by +accountant\n/);
  expect(graph.stdout).toMatch(
    /researcher ─ supports ─+ accountant ─*┬━ evaluated by ━ reviewer\n +└─ may trigger ─+ dba\n/,
  );
  expect(Math.max(...graph.stdout.split('\n').map(({ length }) => length))).toBeLessThanOrEqual(76);
  expect(JSON.parse(all.stdout).roles.find(({ name }) => name === 'accountant')).toMatchObject({
    part: 'builder',
    relations: expect.arrayContaining([{ from: 'reviewer', type: 'evaluates', to: 'accountant', blocking: true }]),
  });
});

test('an unknown role points to the list, which works while a card names one', async () => {
  const project = makeProject({ cards: [card('S1', { fields: { Role: 'wizard' } })] });
  const [status, list, slip] = await Promise.all(
    [['status'], ['roles'], ['roles', 'migrater']].map((args) => project.pitwall(...args)),
  );
  expect(status).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('`pitwall roles` lists them.') });
  expect(list.exitCode).toBe(0);
  expect(slip).toMatchObject({ exitCode: 2, stderr: 'There is no role "migrater". Did you mean "migrator"?' });
});

test.each([
  ['writes: nothing\nrelations:\n  triggers:\n    - dba\n    - testr', 6, 'no role "testr". Did you mean "tester"?'],
  [
    'writes: nothing\nrelations:\n  evaluates: { coder: blocking }\n  triggers: [coder]',
    4,
    'go in a circle, so no role could go first: ',
  ],
  ['writes: nothing\nrelations:\n  constrains: [coder]', 4, 'must have "output: brief"'],
  ['writes: targets\nrelations:\n  evaluates: { coder: blocking }', 4, 'must judge'],
  ['writes: nothing\nrelations:\n  evaluates: { planner: blocking }', 4, 'planner changes nothing'],
])('a bad relation is refused at its line: %j', async (settings, line, cause) => {
  const project = makeProject({ files: { '.pitwall/roles/mine.md': roleFile(settings) } });

  const { exitCode, stderr } = await project.pitwall('run');

  expect(stderr).toContain(`mine.md:${line}: `);
  expect(stderr).toContain(cause);
  expect({ exitCode, calls: project.calls }).toEqual({ exitCode: 2, calls: [] });
});
