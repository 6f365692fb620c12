import { expect, onTestFinished, test } from 'vitest';
import { Emulator } from '../components/emulator.js';
import { makeProject, PITWALL } from '../support/project.js';
import { coderThatRuns, SITE, UV_ONLY } from './support.js';

test("the dashboard shows a service's failure, a flagged command and an artifact", async () => {
  const { user, models } = coderThatRuns('pip install x');
  const project = makeProject({
    user,
    config: {
      models,
      conventions: [UV_ONLY],
      services: { web: 'test ! -e "$SANDBOX/down" && node server.cjs || { echo "FATAL: no disk"; exit 4; }' },
    },
    files: SITE,
    script: { reviewer: { sh: 'touch "$SANDBOX/down"' }, tester: { sh: 'echo ok > .pitwall-artifacts/curl.log' } },
  });
  const terminal = new Emulator([process.execPath, PITWALL], {
    cwd: project.dir,
    env: project.env,
    cols: 120,
    rows: 40,
  });
  onTestFinished(() => terminal.close());
  await terminal.sees('s starts S1');
  terminal.press('s');
  await terminal.sees('A service is not ready');
  await terminal.sees('FATAL: no disk');

  project.sh('rm "$SANDBOX/down"');
  await project.pitwall('answer', 'Q1', 'retry');
  expect((await project.pitwall('run')).exitCode).toBe(0);
  await terminal.sees((text) => !text.includes('A service is not ready'));
  await terminal.sees('Flagged: The Coder used pip install x');

  terminal.press('3');
  await terminal.sees(/Tester.*1 saved.*Coder.*1 flagged.*Saved +curl.log in/s);
  terminal.press('end', 'enter');
  await terminal.sees(/\$ +pip install x.*note +Flagged: /s);
});
