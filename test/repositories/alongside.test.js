import { expect, test } from 'vitest';
import { card, makeProject } from '../support/project.js';
import { asks, ends, hooks, meanwhile, quick, succeeds, uncommitted } from './stories.js';

const STEPS = '.pitwall/STEPS.md';
const waiting = { coder: { waitFor: 'work' } };
const TEN_LINES = 'a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n';

test('after the Human commits, amends and rebases, only the gates run again, and both changes are there', async () => {
  const project = makeProject({
    cards: [card('S1', { gates: ['`$ cat src/list.txt | xargs >> $SANDBOX/gates`'] })],
    files: { 'src/list.txt': TEN_LINES },
    script: { coder: { write: { 'src/list.txt': TEN_LINES.replace('a', 'A') } }, tester: { waitFor: 'work' } },
  });
  project.sh('git branch upstream; touch dropped.txt; git add -A; git commit -qm Draft');

  const running = meanwhile(project, () => {
    project.write({ 'src/list.txt': TEN_LINES.replace('j', 'J') });
    project.sh(`git rm -q dropped.txt; git commit -qa --amend -m Mine
      git switch -q upstream; git commit -q --allow-empty -m Theirs; git rebase -q upstream main`);
  });
  await ends(0, running);

  expect(project.landed()).toEqual(['Theirs', 'Mine', 'Step S1']);
  expect(project.noted('gates')).toEqual(['A b c d e f g h i j', 'A b c d e f g h i J']);
  expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
  expect(project.has('dropped.txt')).toBe(false);
});

test('a conflict goes to the Coder, and its markers land neither where they are, nor moved, nor after a park', async () => {
  const project = makeProject({
    cards: [quick('S1')],
    files: { 'src/a.txt': 'old\n' },
    script: {
      coder: [
        { write: { 'src/a.txt': 'theirs\n' }, waitFor: 'work' },
        { sh: 'cat src/a.txt > $SANDBOX/seen', ref: 'src/a.txt' },
        { sh: 'mv src/a.txt src/b.txt', ref: 'src/b.txt' },
        { sh: 'true', result: { verdict: 'block', question: 'Which side wins?' } },
        { sh: 'true', ref: 'src/b.txt' },
        { write: { 'src/b.txt': 'mine and theirs\n' } },
      ],
    },
  });

  const running = meanwhile(project, () => project.sh('echo mine > src/a.txt; git commit -qam Mine'));
  const question = await asks(project, 'blocked', running);
  expect(project.noted('seen').join(' ')).toMatch(/^<{7} .* mine ={7} theirs >{7} /);
  expect(project.calls[1].assignment).toContain('Resolve the conflicts in src/a.txt');
  expect(project.calls[3].assignment).toContain('src/b.txt still holds conflict markers');

  await succeeds(project, 'answer', question.id, 'park');
  await project.pitwall('run');
  await succeeds(project, 'reopen', 'S1');
  await succeeds(project, 'run');

  expect(project.landed()).toEqual(['Mine', 'Step S1']);
  expect(project.read('src/b.txt')).toBe('mine and theirs\n');
});

test("the Human's reset to a commit that Pitwall landed stands, and the step lands on it", async () => {
  const project = makeProject({
    cards: [quick('S1'), quick('S2')],
    script: { 'S2:coder': { waitFor: 'work' } },
  });
  await succeeds(project, 'run', '--until', 'S1');
  project.sh('touch regret.txt; git add -A; git commit -qm Regret');

  await ends(
    0,
    meanwhile(project, () => project.sh('git reset -q --hard HEAD~')),
  );

  expect(project.landed()).toEqual(['Step S1', 'Step S2']);
  expect(project.filesOf()).toEqual([STEPS, 'src/S2.txt']);
  expect(uncommitted(project)).toBe('');
});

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

test('what the Human saves in STEPS.md while the step is being committed stays, beside the ticks', async () => {
  const project = makeProject({ cards: [quick('S1')] });
  hooks(project, {
    'post-commit': 'touch $SANDBOX/commit.reached; until test -e $SANDBOX/commit; do sleep 0.02; done',
  });

  const running = meanwhile(
    project,
    () => project.edit(STEPS, '# Plan\n', '# Plan\n\nPrices are in cents.\n'),
    'commit',
  );
  await ends(0, running);

  expect(project.read(STEPS)).toMatch(/Prices are in cents.*\[x\] \[S1\.D1\]/s);
  expect(project.git('diff', '--numstat')).toBe(`2\t0\t${STEPS}`);
  expect(project.git('diff', '--cached')).toBe('');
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
