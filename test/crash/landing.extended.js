import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { card, makeProject, writeFiles } from '../support/project.js';
import { codeOf, runToEnd } from './stories.js';

const REAL_GIT = execaSync('sh', ['-c', 'command -v git']).stdout;
const LONG = 'A line of the new text.\n'.repeat(400);
const WORK = { 'src/changed.txt': 'new\n', 'src/long.txt': LONG, 'src/sub/added.txt': 'added\n' };
const CODE = ['src/changed.txt', 'src/gone.txt', 'src/long.txt', 'src/sub/added.txt'];

// How far `git merge` has come when it and the engine die. `$COMMIT` is the step's.
const HALF_WRITTEN = `
  : > .git/index.lock; : > .git/ORIG_HEAD.lock
  rm src/gone.txt src/changed.txt
  git show $COMMIT:src/long.txt | head -c 4096 > src/long.txt
  mkdir src/sub; : > src/sub/added.txt`;
const BRANCH_NOT_MOVED = 'git read-tree -m -u HEAD $COMMIT; : > .git/HEAD.lock; : > .git/refs/heads/main.lock';
const BRANCH_MOVED = 'git merge --quiet --ff-only $COMMIT';

/** A project whose first `git merge` runs `instead`. */
async function landingCutShort(instead, before = ':') {
  const project = makeProject({
    cards: [card('S1', { fields: { Profile: 'quick' }, targets: ['src/'], gates: ['`true`'] })],
    files: { 'src/changed.txt': 'old\n', 'src/long.txt': 'old\n', 'src/gone.txt': 'old\n' },
    script: { coder: { write: WORK, sh: 'rm src/gone.txt' } },
  });
  project.sh(before);
  writeFiles(project.sandbox, {
    'bin/git': `#!/bin/sh
case "$*" in *' merge '*) ;; *) exec '${REAL_GIT}' "$@" ;; esac
rm "$0"; for COMMIT; do :; done
${instead}
kill -9 $PPID
`,
  });
  project.env.PATH = `${join(project.sandbox, 'bin')}:${project.env.PATH}`;
  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(1);
  return project;
}

function expectLandedOnce(project, subjects = ['Step S1']) {
  expect(project.landed()).toEqual(subjects);
  expect(project.roles).toEqual(['coder']);
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.read('src/long.txt')).toBe(LONG);
  expect(project.read('.pitwall/STEPS.md')).toContain('[x] [S1.D1]');
}

test.each([
  ['with files half written and the index locked', HALF_WRITTEN],
  ['with the index written and the branch locked', BRANCH_NOT_MOVED],
])('a landing that died %s is repeated', async (_, instead) => {
  const project = await landingCutShort(instead);
  await runToEnd(project);
  expectLandedOnce(project);
  expect(codeOf(project)).toEqual(CODE);
});

test('a half-written landing goes on top of a commit that the user has made since', async () => {
  const project = await landingCutShort(HALF_WRITTEN);
  project.sh('rm .git/*.lock; echo more >> README.md; git commit -qm "Mine" README.md');
  await runToEnd(project);
  expectLandedOnce(project, ['Mine', 'Step S1']);
  expect(codeOf(project)).toEqual(CODE);
});

test('a step that landed and was then amended by the user does not land again', async () => {
  const project = await landingCutShort(BRANCH_MOVED);
  project.sh('echo more >> README.md; git commit -q --amend --no-edit README.md');
  await runToEnd(project);
  expectLandedOnce(project);
  expect(codeOf(project)).toEqual(['README.md', ...CODE]);
});

test('an amended earlier landing of the same step is not taken for the one that was cut short', async () => {
  const earlier = 'git commit -q --allow-empty --date=2020-01-01T12:00 -m Earlier -m "Pitwall-Step: S1"';
  const project = await landingCutShort('', earlier);
  project.sh('echo more >> README.md; git commit -q --amend --no-edit README.md');
  await runToEnd(project);
  expectLandedOnce(project, ['Earlier', 'Step S1']);
});

test('what the user has typed over a half-written file stays, and the rest of the landing is taken back', async () => {
  const project = await landingCutShort(HALF_WRITTEN);
  project.write({ 'src/long.txt': 'A line of the new text.\n' });

  const { exitCode, stdout } = await project.pitwall('run');
  expect(exitCode).toBe(3);
  expect(stdout).toContain('Your uncommitted changes to src/long.txt are in the way');
  expect(project.read('src/long.txt')).toBe('A line of the new text.\n');
  expect(project.git('status', '--porcelain')).toBe(' M src/long.txt');
  expect(project.has('src/sub')).toBe(false);
});

test('the lock of a commit that the user is still writing is not taken for a stale one', async () => {
  const project = await landingCutShort('');
  project.write({ 'README.md': 'Mine\n' });
  const editor = 'echo Mine > "$1"; : > $SANDBOX/editor.reached; until test -e $SANDBOX/editor; do sleep 0.05; done; :';
  const human = spawn('git', ['commit', '--quiet', 'README.md'], {
    cwd: project.dir,
    env: { ...project.env, GIT_EDITOR: editor },
  });
  await project.reached('editor');

  expect(await project.pitwall('run')).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('index.lock') });
  project.release('editor');
  expect(await once(human, 'exit')).toEqual([0, null]);
  await runToEnd(project);
  expectLandedOnce(project, ['Mine', 'Step S1']);
});

test('a landing whose commit git has since pruned is made again', async () => {
  const project = await landingCutShort('');
  rmSync(project.evidenceDir, { recursive: true });
  project.sh('git worktree prune; git prune');
  await runToEnd(project);
  expectLandedOnce(project);
});
