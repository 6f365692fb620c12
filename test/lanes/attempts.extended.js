import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { makeProject, until } from '../support/project.js';

test('two attempts at one step work in two lanes; the first to pass lands, and the other is stopped and kept', async () => {
  const slow = { write: { 'src/slow.txt': 'slow\n' }, waitFor: 'never' };
  const config = { lanes: 2, gates: ['test -d src'] };
  const project = makeProject({ config, script: { coder: [slow, { write: { 'src/quick.txt': 'quick\n' } }] } });
  const [base, tree] = ['HEAD', 'HEAD^{tree}'].map((name) => project.git('rev-parse', name));
  const job = { id: 'S1', openedAt: 1, branch: 'main', baseline: 'green', base, candidate: { tree } };
  project.write({ '.pitwall/STATE.yaml': stringify({ version: 1, jobs: [job] }) });
  const run = project.pitwall('run');
  await project.reached('never');

  const [live] = project.state.jobs;
  const rivals = [{ number: 2, base, candidate: { tree } }];
  project.write({ '.pitwall/STATE.yaml': stringify({ ...project.state, jobs: [{ ...live, rivals }] }) });
  await until(() => project.calls.length > 1);

  expect((await run).exitCode).toBe(0);
  expect(project.calls[0].cwd).not.toBe(project.calls[1].cwd);
  expect(project.git('ls-files', 'src')).toBe('src/quick.txt');
  const [, shelved] = /^S1 +(\w+) .*Shelved/m.exec((await project.pitwall('kept', 'S1')).stdout);
  expect(project.git('show', `${shelved}:src/slow.txt`)).toBe('slow');
});
