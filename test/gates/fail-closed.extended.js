import { describe, expect, test } from 'vitest';
import { asks, ends, quick, succeeds } from '../repositories/stories.js';
import { card, makeProject } from '../support/project.js';

describe('settings that lose a gate which has been run', () => {
  async function afterOneStep() {
    const project = makeProject({ cards: [quick('S1'), quick('S2')], config: { gates: ['test -f README.md'] } });
    await succeeds(project, 'run', '--until', 'S1');
    return project;
  }

  test('hold the next step until the user says yes, on record', async () => {
    const project = await afterOneStep();
    project.edit('.pitwall/config.yaml', 'test -f README.md', '"true"');
    const { id, text } = await asks(project, 'settings');
    expect([text, project.roles]).toEqual([expect.stringContaining('`test -f README.md`'), ['coder']]);
    await asks(project, 'settings');
    await succeeds(project, 'answer', id, 'accept');
    await succeeds(project, 'run');
    expect(project.read('.pitwall/DECISIONS.md')).toContain('test -f README.md');
  });

  test('or until the gate is back', async () => {
    const project = await afterOneStep();
    project.edit('.pitwall/config.yaml', 'test -f README.md', '"true"');
    await asks(project, 'settings');
    project.git('restore', '.pitwall/config.yaml');
    await succeeds(project, 'run');
  });

  test('are missed with no engine up, and with no state', async () => {
    const project = await afterOneStep();
    project.sh('rm .pitwall/config.yaml .pitwall/STATE.yaml');
    expect(await ends(2, project.pitwall('run'))).toContain('config.yaml:1: This file is gone');
  });

  test('hold the step in progress when its worker is the cause', async () => {
    const sh = "sed -i.old 's/test -f README.md/exit 0/' $SANDBOX/shop/.pitwall/config.yaml";
    const project = makeProject({
      cards: [quick('S1')],
      config: { gates: ['test -f README.md'] },
      script: { coder: { write: { 'src/a': 'a' }, sh } },
    });
    await asks(project, 'settings');
    expect(project.landed()).toEqual([]);
  });
});

test('a card with an unknown status is held and unchanged, others go on, and fixing it frees it', async () => {
  const project = makeProject({
    cards: [quick('S1', { fields: { Status: 'legal first' } }), quick('S2', { fields: { 'Depends on': 'none' } })],
  });
  expect((await asks(project, 'unread')).text).toMatch(/STEPS\.md:\d+/);
  expect(project.landed()).toEqual(['Step S2']);
  expect(project.read('.pitwall/STEPS.md')).toContain('legal first');
  project.edit('.pitwall/STEPS.md', '**Status:** legal first\n', '');
  await succeeds(project, 'run');
  expect(project.landed()).toEqual(['Step S2', 'Step S1']);
});

test.for(['Verify with `npm test`.', '- Status: blocked'])('the line "%s" holds its card', async (line) => {
  await asks(makeProject({ cards: [`${card('S1')}\n${line}\n`] }), 'unread');
});

test('`add` refuses a second --gate rather than drop the first', async () => {
  expect(await ends(2, makeProject().pitwall('add', 'More', '--gate', 'false', '--gate', 'true'))).toContain(
    'Give this option once',
  );
});

test('`rewind` commits a red result only on a yes, which is recorded', async () => {
  const project = makeProject({
    cards: [quick('S1'), card('S2')],
    files: { 'app.sh': 'true\n' },
    config: { gates: ['sh app.sh'] },
    script: { 'S2:coder': { write: { 'app.sh': 'cat src/S1.txt\n' } } },
  });
  await succeeds(project, 'run');
  const before = project.sh('git rev-parse HEAD; cat .pitwall/*.md');

  expect(await ends(2, project.pitwall('rewind', 'S1'))).toMatch(/`sh app.sh` fails.*--yes/);
  expect(project.sh('git rev-parse HEAD; cat .pitwall/*.md')).toBe(before);

  await succeeds(project, 'rewind', 'S1', '--yes');
  expect(project.has('src/S1.txt')).toBe(false);
  expect(project.read('.pitwall/DECISIONS.md')).toContain('rewound with a red gate');
});

test('a step that goes round with no worker comes to a question', async () => {
  // Each commit moves the branch, so the step is never on its tip.
  const project = makeProject({ cards: [quick('S1')] });
  const hook =
    '#!/bin/sh\nunset GIT_INDEX_FILE GIT_DIR\ngit -C $SANDBOX/shop -c core.hooksPath=/dev/null commit -q --allow-empty -m Again\n';
  project.write({ '.git/hooks/post-commit': hook });
  expect((await asks(project, 'error')).text).toContain('goes round without getting on');
});
