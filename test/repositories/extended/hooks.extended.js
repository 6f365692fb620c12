import { expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { asks, ends, hooks, messageOf, NOTE_GATE, quick, succeeds, uncommitted } from '../stories.js';

test("a message is the Coder's, less any trailer, or else is made from the card in the repository's style", async () => {
  const forged = [
    'feat: add \u001b[31mprices $(touch pwned)',
    '',
    '# Why',
    'Totals need them.\rSigned-off-by: Test <other@example.invalid>',
    '---',
    '  Co-authored-by : Test <other@example.invalid>',
    'Pitwall-Step: S2',
    'Pitwall-Rewind: S1',
  ];
  const project = makeProject({
    cards: [quick('S1'), quick('S2', { title: 'Fix the rounding.' })],
    script: {
      'S1:coder': { result: { commit: forged.join('\n') } },
      'S2:coder': { result: { commit: 'Signed-off-by: Test <other@example.invalid>' } },
    },
  });
  project.sh('git commit -q --amend -m "chore: start"');

  await succeeds(project, 'run');

  expect(messageOf(project, 'HEAD~')).toBe(
    'feat: add prices $(touch pwned)\n\n# Why\nTotals need them.\n\nPitwall-Step: S1',
  );
  expect(messageOf(project)).toBe('fix: fix the rounding\n\nPitwall-Step: S2');
  expect(project.git('log', '-1', '--format=%an %ae %cn %ce')).toBe('Test test@example.invalid '.repeat(2).trim());
  expect(project.calls[0].assignment).toContain('chore: start');
});

test("a refused message goes to Main's model, then to the user, and never back to the Coder", async () => {
  const project = makeProject({
    cards: [quick('S1'), quick('S2')],
    script: { 'S1:main': { result: { commit: 'SHOP-1 Add prices' } }, 'S2:main': { result: { commit: 'No ticket' } } },
  });
  hooks(project, { 'commit-msg': 'grep -q ^SHOP- "$1" || { echo "Name a ticket."; exit 1; }' });

  const question = await asks(project, 'blocked');
  expect(project.landed()).toEqual(['SHOP-1 Add prices']);
  expect(project.calls[1].assignment).toContain('Name a ticket.');
  expect(question.text).toContain('Name a ticket.');

  hooks(project, { 'commit-msg': 'test "$(grep -c . "$1")" = 1 && grep -q ^SHOP- "$1"' });
  await succeeds(project, 'answer', question.id, 'retry', 'SHOP-2 Add totals');
  await succeeds(project, 'run');
  expect(messageOf(project)).toBe('SHOP-2 Add totals');
  expect(project.roles).toEqual(['coder', 'main', 'coder', 'main', 'main']);

  expect(await ends(1, project.pitwall('rewind', 'S2'))).toContain('pitwall rewind S2 "MESSAGE"');
  await succeeds(project, 'rewind', 'S2', 'SHOP-3 Drop totals');
  expect(messageOf(project)).toBe('SHOP-3 Drop totals');
  expect(project.has('src/S2.txt')).toBe(false);
});

const FORMAT = `for file in $(git diff --cached --name-only -- src); do
  grep -q '[a-z]' $file || continue
  tr a-z A-Z < $file > $file.new; mv $file.new $file; changed=1
done`;

test.each([
  ['stages its changes and passes', `${FORMAT}\ngit add -u`],
  ['leaves its changes and fails', `${FORMAT}\ntest -z "$changed"`],
])('what a pre-commit hook reformats is gated again and lands, if it %s', async (_, hook) => {
  const project = makeProject({
    cards: [quick('S1', { gates: ['`$ cat src/a.txt >> $SANDBOX/gates`'] })],
    script: { coder: { write: { 'src/a.txt': 'price\n' } } },
  });
  hooks(project, { 'pre-commit': hook });

  await succeeds(project, 'run');

  expect(project.noted('gates')).toEqual(['price', 'PRICE']);
  expect(project.read('src/a.txt')).toBe('PRICE\n');
  expect(project.roles).toEqual(['coder']);
  expect(uncommitted(project)).toBe('');
});

test("a pre-commit hook's objection to the code goes to the Coder, and one to the plan to the user", async () => {
  const project = makeProject({
    steps: `# Plan\n\n${quick('S1', { todo: ['Leave no FIXME'] })}`,
    script: { coder: [{ write: { 'src/a.txt': 'FIXME\n' } }, { write: { 'src/a.txt': 'fine\n' } }] },
  });
  const refuse = (where) => `! git diff --cached --name-only ${where} | xargs grep -H FIXME /dev/null`;
  hooks(project, { 'pre-commit': refuse('') });

  const question = await asks(project, 'landing');
  expect(project.calls[1].assignment).toContain('src/a.txt:FIXME');
  expect(project.calls[1].assignment).not.toContain('STEPS.md:');
  expect(question.text).toContain('accepts the code, but not with .pitwall/STEPS.md');

  hooks(project, { 'pre-commit': refuse('-- src') });
  await succeeds(project, 'run');
  expect(project.roles).toEqual(['coder', 'coder']);
});

test('hooks and signing that would refuse every step are found before a worker starts', async () => {
  const project = makeProject({ cards: [quick('S1')], config: { gates: [NOTE_GATE] } });

  project.sh('git config commit.gpgSign true; git config gpg.program false');
  expect(await ends(2, project.pitwall('run'))).toContain('signing fails');
  project.sh('git config commit.gpgSign false');

  hooks(project, { 'pre-commit': 'echo "No licence key."; exit 1' });
  expect((await asks(project, 'baseline')).text).toContain('No licence key.');

  hooks(project, { 'pre-commit': 'true', 'commit-msg': 'node_modules/.bin/missing "$1"' });
  expect((await asks(project, 'baseline')).text).toContain('node_modules/.bin/missing');
  expect(project.calls).toEqual([]);
});

test("hooks are the checkout's, and one that leaves a process behind or pushes neither holds nor leaks the step", async () => {
  const project = makeProject({
    cards: [quick('S1', { targets: ['src', 'my hooks'] })],
    files: {
      'my hooks/pre-commit': '#!/bin/sh\necho checkout >> $SANDBOX/hooks\n',
      'my hooks/post-commit': '#!/bin/sh\nsleep 600 &\ngit push ../remote HEAD:refs/heads/main\n'.replace(
        '../remote',
        '$SANDBOX/remote',
      ),
    },
    script: { coder: { write: { 'my hooks/pre-commit': '#!/bin/sh\necho worker >> $SANDBOX/hooks\n' } } },
  });
  project.sh('git init -q --bare ../remote; git config core.hooksPath "my hooks"');

  await succeeds(project, 'run');

  expect(project.noted('hooks')).toEqual(['checkout', 'checkout']);
  expect(project.sh('git -C ../remote for-each-ref')).toBe('');
});
