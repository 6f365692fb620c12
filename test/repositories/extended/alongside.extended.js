import { expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { asks, ends, hooks, meanwhile, quick, succeeds, uncommitted } from '../stories.js';

const STEPS = '.pitwall/STEPS.md';
const waiting = { coder: { waitFor: 'work' } };

test('a stash that takes the active card away is a question, which ends when the card is back', async () => {
  const project = makeProject({ steps: '# Plan\n', script: waiting });
  project.write({ [STEPS]: `# Plan\n\n${quick('S1')}`, 'README.md': 'mine\n' });

  const running = meanwhile(project, () => project.sh('git stash -q'));
  expect((await asks(project, 'card', running)).text).toContain('no longer in STEPS.md');
  project.sh('git stash pop -q');
  await succeeds(project, 'run');

  expect(project.landed()).toEqual(['Step S1']);
  expect(project.roles).toEqual(['coder']);
  expect(uncommitted(project)).toBe(' M README.md');
});

test('a stash that takes uncommitted ticks away is a question, and the landed step is not paid for again', async () => {
  const project = makeProject({ cards: [quick('S1'), quick('S2')], config: { commitMemory: false } });
  await succeeds(project, 'run', '--until', 'S1');

  project.sh('git stash -q');
  expect((await asks(project, 'error')).text).toContain('S1 is done in your latest stash');
  project.sh('git stash pop -q');
  await succeeds(project, 'run');

  expect(project.calls.map(({ step }) => step)).toEqual(['S1', 'S2']);
});

test('a stash that takes the settings away holds the work, so that no gate is skipped', async () => {
  const project = makeProject({
    cards: [quick('S1')],
    config: { landGates: ['echo ran >> $SANDBOX/gates'] },
    user: { models: { main: { primary: { harness: 'scripted', model: 'primary' } } } },
    script: waiting,
  });
  project.sh('git rm -q --cached .pitwall/config.yaml; git commit -qm Untrack');

  const said = await ends(
    2,
    meanwhile(project, () => project.sh('git stash -qu')),
  );
  expect(said).toMatch(/config\.yaml.*This file is gone/);
  expect(project.landed()).toEqual(['Untrack']);
  project.sh('git stash pop -q');
  await succeeds(project, 'run');

  expect(project.noted('gates')).toEqual(['ran']);
  expect(project.roles).toEqual(['coder']);
});

test('reordering the active card costs nothing, and editing it has the Coder go over its kept work again', async () => {
  const [first, second] = ['S1', 'S2'].map((id) => quick(id, { fields: { 'Depends on': 'none' } }));
  const project = makeProject({
    cards: [first, second],
    script: { 'S1:coder': { waitFor: 'one' }, 'S2:coder': [{ waitFor: 'two' }, { sh: 'true', ref: 'src/S2.txt' }] },
  });

  const running = meanwhile(project, () => project.write({ [STEPS]: `# Plan\n\n${second}\n${first}` }), 'one');
  await project.reached('two');
  project.edit(STEPS, '[S2.D1] Do it', '[S2.D1] Do it\n- [ ] And round it');
  project.release('two');
  await ends(0, running);

  expect(project.calls.map(({ step }) => step)).toEqual(['S1', 'S2', 'S2']);
  expect(project.calls[2].assignment).toContain('And round it');
  expect(project.read(STEPS)).toMatch(/## S2.*\[x\] And round it.*## S1/s);
  expect(uncommitted(project)).toBe('');
});

test('ticking the active card lands nothing, and dropping the step keeps its work', async () => {
  const project = makeProject({ cards: [quick('S1')], script: waiting });

  const running = meanwhile(project, () => project.edit(STEPS, /\[ \]/g, '[x]'));
  const question = await asks(project, 'card', running);
  await succeeds(project, 'answer', question.id, 'drop');
  await succeeds(project, 'run');

  expect(project.landed()).toEqual([]);
  const [, commit] = /^S1 +(\w+) .*Shelved/m.exec(await succeeds(project, 'kept'));
  expect(project.filesOf(commit)).toEqual(['src/S1.txt']);
});

test('a step whose branch is renamed says what to do, and follows after a park and a reopen', async () => {
  const project = makeProject({ cards: [quick('S1')], script: waiting });

  const running = meanwhile(project, () => project.sh('git branch -m trunk'));
  expect((await asks(project, 'error', running)).text).toContain('park it, run, then reopen it');
  await succeeds(project, 'park', 'S1');
  await project.pitwall('run');
  await succeeds(project, 'reopen', 'S1');
  await succeeds(project, 'run');

  expect(project.landed('trunk')).toEqual(['Step S1']);
});

test('a removed card is a question, and its work is kept for a branch of your own', async () => {
  const project = makeProject({ cards: [quick('S1'), quick('S2')], script: { 'S1:coder': { waitFor: 'work' } } });

  const running = meanwhile(project, () => project.write({ [STEPS]: quick('S2') }));
  await succeeds(project, 'answer', (await asks(project, 'card', running)).id, 'drop');
  await succeeds(project, 'run');
  await succeeds(project, 'restore', 'S1', '--branch', 'rescued');

  expect(project.landed()).toEqual(['Step S2']);
  expect(project.filesOf('rescued')).toEqual(['src/S1.txt']);
});

test('a visit to a branch that has no .pitwall/ holds the work until the user is back', async () => {
  const project = makeProject({ cards: [quick('S1')], script: waiting });
  project.sh(
    'echo STATE.yaml > .git/info/exclude; git switch -qc old; git rm -rq .pitwall; git commit -qm Old; git switch -q main',
  );

  await ends(
    2,
    meanwhile(project, () => project.sh('git switch -q old')),
  );
  expect(uncommitted(project)).toBe('');
  project.sh('git switch -q main');
  await succeeds(project, 'run');

  expect(project.landed()).toEqual(['Step S1']);
  expect(project.roles).toEqual(['coder']);
});

test('conflicts that leave no markers reach the Coder too: a deleted file, a binary one, a folder for a file', async () => {
  const project = makeProject({
    cards: [quick('S1')],
    files: { 'src/gone.txt': 'old\n', 'src/logo.png': '\0old' },
    script: {
      coder: [
        { write: { 'src/gone.txt': 'theirs\n', 'src/logo.png': '\0theirs', 'src/spot': 'file\n' }, waitFor: 'work' },
        { sh: 'mv src/spot~* src/spot/moved.txt; rm src/gone.txt', ref: 'src/spot/moved.txt' },
      ],
    },
  });

  const running = meanwhile(project, () => {
    project.write({ 'src/logo.png': '\0mine', 'src/spot/mine.txt': 'mine\n' });
    project.sh('git rm -q src/gone.txt; git add src; git commit -qm Mine');
  });
  await ends(0, running);

  expect(project.calls[1].assignment).toContain('conflicts in src/gone.txt, src/logo.png and src/spot');
  expect(project.git('ls-files', 'src')).toBe('src/logo.png\nsrc/spot/mine.txt\nsrc/spot/moved.txt');
});

test('`pause --now` ends a hook that hangs, and the step lands on the next run', async () => {
  const project = makeProject({ cards: [quick('S1')] });
  hooks(project, { 'prepare-commit-msg': 'touch $SANDBOX/hook.reached; sleep 600' });

  await ends(
    3,
    meanwhile(project, () => succeeds(project, 'pause', '--now'), 'hook'),
  );
  hooks(project, { 'prepare-commit-msg': 'echo "\nSHOP-1" >> "$1"' });
  await succeeds(project, 'run');

  expect(project.roles).toEqual(['coder']);
  expect(await succeeds(project, 'rewind', 'S1')).toContain('is taken back');
});
