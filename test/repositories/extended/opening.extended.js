import { expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { asks, ends, NOTE_GATE, quick, succeeds } from '../stories.js';

const SETUP =
  'mkdir -p node_modules; cp package.json node_modules/installed; case $PITWALL_LANE in */1/*) echo $PITWALL_STEP >> $SANDBOX/setup;; esac';
const INSTALLED = '`cmp package.json node_modules/installed` exits 0';

test("in the workers' lane setup runs once, again when a manifest changes, and again in a broken lane that is made anew", async () => {
  const project = makeProject({
    cards: ['S1', 'S2', 'S3', 'S4', 'S5'].map((id) => quick(id, { gates: [INSTALLED] })),
    config: { setup: SETUP, gates: [NOTE_GATE] },
    files: { '.gitignore': 'node_modules\n', 'package.json': '{}\n' },
  });

  await succeeds(project, 'run', '--until', 'S2');
  expect(project.noted('setup')).toEqual(['S1']);
  expect(project.noted('gates')).toEqual(['S1', 'S1', 'S2']);

  project.sh(`echo '{ "private": true }' > package.json; git commit -qam "Change the manifest"`);
  await succeeds(project, 'run', '--until', 'S3');
  expect(project.noted('setup')).toEqual(['S1', 'S3']);

  project.sh(`rm -r '${project.lane()}'`);
  await succeeds(project, 'run', '--until', 'S4');
  project.sh(`echo junk > '${project.evidenceDir}/lanes/1/index'`);
  await succeeds(project, 'run');
  expect(project.noted('setup')).toEqual(['S1', 'S3', 'S4', 'S5']);
  expect(project.has('node_modules')).toBe(false);
});

test("what a gate builds stays for the next warm round, but Python's bytecode does not, and a proof has neither", async () => {
  const project = makeProject({
    config: { gates: ['sh gate.sh'] },
    files: {
      '.gitignore': '__pycache__\nbuild\n',
      'gate.sh': 'find . -name made >> $SANDBOX/found\nfor d in build __pycache__; do mkdir -p $d; touch $d/made; done',
    },
  });

  await succeeds(project, 'run');

  expect(project.noted('found')).toEqual(['./build/made']);
});

test('.worktreeinclude brings ignored files to the lane as they are now, and they never land', async () => {
  const look = '`$ cat .env local/keys.json >> $SANDBOX/seen; ! test -e other.log`';
  const project = makeProject({
    subfolder: 'apps/shop',
    cards: [quick('S1', { targets: ['.'], gates: [look] }), quick('S2', { gates: [look] })],
    config: { setup: 'test -f .env' },
    files: { '.gitignore': '*.log\n/local\n', '.worktreeinclude': '.env\r\n/local/keys.json\r\nnotes.txt\r\n' },
    script: { 'S1:coder': { write: { 'src/S1.txt': 'S1\n' }, sh: 'echo worker | tee .env local/keys.json' } },
  });
  // The line that ignores .env is not committed, so the lane does not have it.
  project.sh('echo .env >> .gitignore; mkdir local; echo one | tee .env local/keys.json other.log notes.txt');

  await succeeds(project, 'run', '--until', 'S1');
  expect(project.filesOf()).toEqual(['apps/shop/.pitwall/STEPS.md', 'apps/shop/src/S1.txt']);
  project.sh('echo three > .env; rm local/keys.json');
  await succeeds(project, 'run');

  expect(project.noted('seen')).toEqual(['one', 'one', 'three']);
});

test('a project that fails before any work is a question, which a committed fix or `continue` ends', async () => {
  const project = makeProject({
    cards: [quick('S1')],
    config: { setup: 'cat tools.txt', gates: ['cat src/S1.txt'] },
  });

  project.sh('git switch -q --detach');
  expect(await ends(2, project.pitwall('run'))).toContain('HEAD is detached');
  project.sh('git switch -q main; touch tools.txt');
  expect((await asks(project, 'baseline')).text).toContain('`cat tools.txt` fails on main');
  project.sh('git add tools.txt; git commit -qm "Add the tools"');
  const question = await asks(project, 'baseline');
  expect(question.text).toContain('`cat src/S1.txt` fails on main');
  expect(project.calls).toEqual([]);

  await succeeds(project, 'answer', question.id, 'continue');
  await succeeds(project, 'run');
  expect(project.landed()).toEqual(['Add the tools', 'Step S1']);
});
