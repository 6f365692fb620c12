import { expect, test } from 'vitest';
import { card, makeProject } from '../../support/project.js';
import { asks, ends, hooks, meanwhile, quick, succeeds, uncommitted } from '../stories.js';

const STEPS = '.pitwall/STEPS.md';

const TEN_LINES = 'a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n';

test('after the user commits, amends and rebases, only the gates run again, and both changes are there', async () => {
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

test("the user's reset to a commit that Pitwall landed stands, and the step lands on it", async () => {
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

test('what the user saves in STEPS.md while the step is being committed stays, beside the ticks', async () => {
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
