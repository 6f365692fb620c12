import { expect, inject, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { asks, messageOf, quick, succeeds, uncommitted } from '../stories.js';

// What `npm ci` would do, without a registry: the modules appear, and the `prepare` script runs husky.
const INSTALL = 'ln -sfn "$MODULES" node_modules && node_modules/.bin/husky';

function huskyProject({ hooks, staged = { '*.js': 'prettier --write' }, ...rest }) {
  const manifest = {
    private: true,
    'lint-staged': staged,
    commitlint: { extends: ['@commitlint/config-conventional'] },
  };
  const project = makeProject({
    cards: [quick('S1', { gates: ['`$ cat src/*.js >> $SANDBOX/gates`'] })],
    config: { setup: INSTALL },
    env: { MODULES: inject('modules'), npm_config_offline: 'true', npm_config_update_notifier: 'false' },
    files: { '.gitignore': 'node_modules\n', 'package.json': JSON.stringify(manifest), ...hooks },
    ...rest,
  });
  project.sh(INSTALL);
  return project;
}

const LINT_STAGED = { '.husky/pre-commit': 'npx lint-staged\n' };
const COMMITLINT = { '.husky/commit-msg': 'npx --no -- commitlint --edit "$1"\n' };

test("lint-staged's refusal goes to the Coder, its formatting is gated and lands, and the user's stash stays", async () => {
  const project = huskyProject({
    hooks: LINT_STAGED,
    staged: { '*.{js,md}': 'prettier --write' },
    script: { coder: [{ write: { 'src/a.js': 'let a = (\n' } }, { write: { 'src/a.js': 'let a=1\n' } }] },
  });
  project.sh('echo mine >> README.md; git stash -q; echo more >> README.md');
  const stash = project.git('stash', 'list', '--format=%H');

  await succeeds(project, 'run');

  expect(project.calls[1].assignment).toContain('SyntaxError');
  expect(project.noted('gates')).toEqual(['let a = (', 'let a=1', 'let a = 1;']);
  expect(project.read('src/a.js')).toBe('let a = 1;\n');
  expect(project.roles).toEqual(['coder', 'coder']);
  expect(project.git('stash', 'list', '--format=%H')).toBe(stash);
  expect(project.read('README.md')).toBe('# Shop\nmore\n');
  expect(project.read('.pitwall/STEPS.md')).toContain('[x] [S1.D1]');
  expect(project.git('diff', '--cached')).toBe('');
});

test("commitlint's refusal goes to Main's model, and it accepts the messages that Pitwall makes itself", async () => {
  const project = huskyProject({
    hooks: COMMITLINT,
    cards: [quick('S1'), quick('S2', { title: 'Parse prices' })],
    script: {
      'S1:coder': { result: { commit: 'Added stuff.' } },
      main: { result: { commit: 'feat(price): add prices' } },
    },
  });
  project.sh('git commit -q --amend -m "chore: start"');

  await succeeds(project, 'run');
  await succeeds(project, 'rewind', 'S2');

  expect(project.calls[1].assignment).toContain('type may not be empty');
  expect(project.landed()).toEqual([
    'feat(price): add prices',
    'feat: parse prices',
    'revert: take back "Parse prices"',
  ]);
  expect(messageOf(project, 'HEAD~')).toContain('Pitwall-Step: S2');
  expect(uncommitted(project)).toBe(' M .pitwall/DECISIONS.md');
});

test.each([
  ['lint-staged', LINT_STAGED],
  ['commitlint', COMMITLINT],
])('with no `setup` to install %s in the lane, the question comes before any worker', async (tool, hooks) => {
  const project = huskyProject({ hooks, config: {} });
  project.sh('for n in 1 2; do git commit -q --no-verify --allow-empty -m "chore: tidy"; done');

  expect((await asks(project, 'baseline')).text).toContain(tool);
  expect(project.calls).toEqual([]);
});
