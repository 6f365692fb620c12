import { expect, onTestFinished, test } from 'vitest';
import { Emulator } from '../components/emulator.js';
import { card, makeProject, PITWALL, until } from '../support/project.js';
import { independent, waitingCoders } from './stories.js';

/** Notes the files that it runs on and the cards that are ticked there, and waits for the test to release that tree. */
const GATE = `test -d src || exit 0
tree=$(ls src | tr -d '\\n' | sed 's/.txt//g')
echo "$tree $(grep -c '\\[x\\].*D1' .pitwall/STEPS.md)" >>"$SANDBOX/gates"
: >"$SANDBOX/$tree.gate.reached"
until test -e "$SANDBOX/$tree.gate" -o -e "$SANDBOX/all"; do sleep 0.05; done
! grep -s broken src/*
`;

/** Keeps the first step from landing, so that those behind it wait with their results. */
const HOOK = `#!/bin/sh
test -d src || exit 0
until test -e "$SANDBOX/commit" -o -e "$SANDBOX/all"; do sleep 0.05; done
`;

const isChecked = (project, step) => project.state.jobs.some(({ id, trials }) => id === step && trials?.queue);

/** Has the steps join the queue in order, and gives the project once all their gates run. */
async function queueOf(ids, { script, ...more } = {}) {
  const project = makeProject({
    cards: independent(ids.length),
    config: { lanes: ids.length, gates: ['sh gate.sh'] },
    script: { ...waitingCoders(...ids), ...script },
    files: { 'gate.sh': GATE },
    ...more,
  });
  project.write({ '.git/hooks/pre-commit': HOOK });
  project.sh('chmod +x .git/hooks/pre-commit');
  const running = project.pitwall('run');
  for (const [at, id] of ids.entries()) {
    project.release(id);
    await project.reached(`${ids.slice(0, at + 1).join('')}.gate`);
  }
  return { project, running };
}

test('the gates of all in the queue run at once, and each runs once, on what lands', async () => {
  const { project, running } = await queueOf(['S1', 'S2', 'S3']);
  for (const tree of ['S1S2S3', 'S1S2', 'S1']) project.release(`${tree}.gate`);
  await until(() => isChecked(project, 'S3'));
  expect((await project.pitwall('why', 'S3')).stdout).toContain('It is green on top of S1 and S2.');
  expect(project.landed()).toEqual([]);
  project.release('all');

  expect((await running).exitCode).toBe(0);
  expect(project.landed()).toEqual(['Step S1', 'Step S2', 'Step S3']);
  expect(project.noted('gates')).toEqual(['S1 1', 'S1S2 2', 'S1S2S3 3']);
});

test('a card with no IDs that opens behind the queue outdates no proof', async () => {
  const cards = independent(3).map((text) => text.replace('[S3.D1] ', ''));
  const { project, running } = await queueOf(['S1', 'S2'], { cards, script: waitingCoders('S1', 'S2', 'S3') });
  await project.reached('S3');
  project.release('all');
  await until(() => project.landed().length === 2);
  project.release('S3');

  expect((await running).exitCode).toBe(0);
  expect(project.noted('gates')).toEqual(['S1 1', 'S1S2 2', 'S1S2S3 3']);
});

test('a red step leaves, the one behind is checked without it, and every screen says so', async () => {
  const coder = [
    { write: { 'src/S2.txt': 'broken\n' }, waitFor: 'S2' },
    { write: { 'src/S2.txt': 'whole\n' }, waitFor: 'mend' },
  ];
  const { project, running } = await queueOf(['S1', 'S2', 'S3'], { script: { 'S2:coder': coder } });
  for (const name of ['S1.gate', 'S1S2.gate', 'commit']) project.release(name);
  await Promise.all([project.reached('S1S3.gate'), project.reached('mend')]);

  const why = 'S2 left the queue, since `sh gate.sh` was red';
  expect((await project.pitwall('status')).stdout).toContain(`(number 1 in the queue; checked again because ${why})`);
  expect(JSON.parse((await project.pitwall('status', '--json')).stdout).steps[2].queue).toEqual({
    place: 1,
    recheck: why,
  });
  const terminal = new Emulator([process.execPath, PITWALL], { cwd: project.dir, env: project.env });
  onTestFinished(() => terminal.close());
  await terminal.sees(/S3 .*queue 1/);
  terminal.press('down');
  await terminal.sees('Checked again because S2 left the queue');
  project.release('all');
  await terminal.sees(/2\/3 steps · ~\d+ min left/);
  project.release('mend');

  expect((await running).exitCode).toBe(0);
  expect(project.landed()).toEqual(['Step S1', 'Step S3', 'Step S2']);
  expect(project.git('ls-tree', '--name-only', 'HEAD~:src')).toBe('S1.txt\nS3.txt');
  expect((await project.pitwall('why', 'S3')).stdout).toContain(`The queue checked it again because ${why}.`);
});

test('what was green in the queue counts for nothing once the user has committed', async () => {
  const { project, running } = await queueOf(['S1', 'S2']);
  for (const tree of ['S1S2', 'S1']) project.release(`${tree}.gate`);
  await until(() => isChecked(project, 'S2'));
  project.write({ 'src/H.txt': 'mine\n' });
  project.git('add', 'src');
  project.git('commit', '--no-verify', '-qm', 'Mine');
  project.release('all');

  expect((await running).exitCode).toBe(0);
  expect(project.noted('gates').slice(2).sort()).toEqual(['HS1 1', 'HS1S2 2']);
  expect((await project.pitwall('why', 'S2')).stdout).toContain('checked it again because main moved');
});

test('the next lane is set up while the others are busy, and opens when a step joins the queue', async () => {
  const project = makeProject({
    cards: independent(3),
    config: { lanes: 2, setup: 'basename $(dirname $PWD) >> $SANDBOX/setups', gates: ['sh gate.sh'] },
    script: waitingCoders('S1', 'S2', 'S3'),
    files: { 'gate.sh': GATE },
  });
  const running = project.pitwall('run');
  await until(() => project.state.queue?.readyLanes === 3);
  project.release('S1');
  await Promise.all([project.reached('S3'), project.reached('S1.gate')]);

  expect(project.noted('setups').sort()).toEqual(['1', '1-proof', '2', '3']);
  for (const name of ['all', 'S2', 'S3']) project.release(name);
  expect((await running).exitCode).toBe(0);
});

test('`check` says how wide the plan can run, and what narrows it', async () => {
  const after = (id, on, ...targets) => card(id, { targets, fields: { 'Depends on': on } });
  const project = makeProject({
    cards: [
      after('S1', 'none', 'a/'),
      after('S2', 'none', 'b/'),
      after('S3', 'none', 'b/c'),
      after('S4', 'S1', 'd/'),
      after('S5', 'S4', 'e/'),
    ],
  });

  expect((await project.pitwall('check')).stdout).toMatch(
    /Width +The 5 open cards can run up to 2 at once, in 3 rounds\. `lanes` is 1\.\nLongest chain +S1 → S4 → S5 \(3 cards\)\nSame targets +S3 waits for S2\n/,
  );
});
