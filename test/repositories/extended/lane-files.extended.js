import { expect, test } from 'vitest';
import { card, makeProject } from '../../support/project.js';

test.each([
  ['no commit', 'true'],
  ['a commit', 'git add -A && git commit -qm Inner'],
])('the files of a repository with %s that a worker makes inside its lane land as files', async (_, then) => {
  const sh = `git config advice.addEmbeddedRepo false; cd src/inner && git init -q && ${then}`;
  const project = makeProject({ cards: [card('S1')], script: { coder: { write: { 'src/inner/a.txt': 'a' }, sh } } });
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(project.filesOf()).toContain('src/inner/a.txt');
});

test('a file that only a .gitignore out of scope hid cannot make a gate green', async () => {
  const write = { 'src/a.txt': 'a', 'lib/.gitignore': 'hidden\n', 'lib/hidden': '' };
  const project = makeProject({
    cards: [card('S1', { targets: ['src'], gates: ['`test -f lib/hidden`'] })],
    config: { limits: { attempts: 1 } },
    script: { coder: { write } },
  });
  expect((await project.pitwall('run')).exitCode).toBe(3);
  expect([project.roles, project.landed()]).toEqual([['coder'], []]);
});
