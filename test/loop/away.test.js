import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, until, writeFiles } from '../support/project.js';

test('the machine is kept awake while work runs, and no longer', async () => {
  const project = makeProject({ script: { coder: { waitFor: 'morning' } }, user: { notify: 'exit 1' } });
  const inhibitor = '#!/bin/sh\necho awake >> $SANDBOX/sleep; cat; echo released >> $SANDBOX/sleep\n';
  writeFiles(project.sandbox, { 'bin/systemd-inhibit': inhibitor, 'bin/caffeinate': inhibitor });
  project.env.PATH = [`${project.sandbox}/bin`, project.env.PATH].join(delimiter);

  const running = project.pitwall('run');
  await project.reached('morning');
  await until(() => project.noted('sleep').length > 0);
  expect(project.noted('sleep')).toEqual(['awake']);
  project.release('morning');

  // A notify command that fails stops nothing.
  expect((await running).exitCode).toBe(0);
  await until(() => project.noted('sleep').length > 1);
  expect(project.noted('sleep')).toEqual(['awake', 'released']);
});
