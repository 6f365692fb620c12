import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guardGate } from '../../src/gates/guards/guard.ts';
import { checksMoreThanTests, scriptsStartedBy, wantsFailure } from '../../src/gates/scripts.ts';
import { folderWith } from '../memory/support.js';

const manifest = (scripts) => ({ 'package.json': JSON.stringify({ scripts }) });
const MAKEFILE = 'check: test lint\ntest:\n\t@pytest\nlint:\n\truff check\n';

test.for([
  ['pytest', {}, false],
  ['npm run build && npm test', manifest({ build: 'tsc', test: 'jest' }), false],
  ['make test', { Makefile: MAKEFILE }, false],
  ['sh ci.sh', { 'ci.sh': 'set -e\n# All of it\npytest \\\n  -q\necho done\n' }, false],
  ['npm test && eslint .', manifest({ test: 'jest' }), true],
  ['npm test', manifest({ posttest: 'eslint .', test: 'jest' }), true],
  ['make', { Makefile: MAKEFILE }, true],
  ['sh ci.sh', { 'ci.sh': 'set -e\npytest\nruff check\n' }, true],
  ['sh ci.sh', { 'ci.sh': 'ruff check || rc=1\npytest\nexit $rc\n' }, true],
])('whether red tests could hide another check of `%s` with %j is %s', ([command, files, hides]) => {
  const cwd = folderWith(files);
  expect(checksMoreThanTests(scriptsStartedBy(command, cwd), cwd)).toBe(hides);
});

test.for([
  ['! node --test bad.js', true],
  ['pytest | grep -q "1 failed"', true],
  ['if go test ./...; then exit 1; fi', true],
  ['if [ -f .env ]; then . .env; fi; pytest | tee log', false],
  ['node --test | grep -v Warning', false],
])('whether `%s` looks for a failure is %s', ([command, wanted]) => {
  expect(wantsFailure([command], folderWith({}))).toBe(wanted);
});

test('`test -f` does not start the package script of that name', () => {
  expect(scriptsStartedBy('test -f a', folderWith(manifest({ test: 'jest' })))).toEqual(['test -f a']);
});

const TWO_ENDS = {
  'web/package.json': JSON.stringify({ scripts: { test: 'vitest run', lint: 'false | tail -5' } }),
  'api/Makefile': MAKEFILE,
};

test.for([
  ['cd web && npm test', ['vitest run']],
  ['npm --prefix=web test', ['vitest run']],
  ['make -C api test', ['pytest']],
  ['cd web && npm test && cd ../api && make test', ['vitest run', 'pytest']],
  ['(cd web && npm test) && (cd api && make test)', ['vitest run', 'pytest']],
  ['(cd api && true) && npm --prefix web test', ['vitest run']],
  ['(\ncd web\nnpm --loglevel error test\n)\nmake -C api test', ['vitest run', 'pytest']],
  ['case a in\n  a) corepack pnpm --dir web test;;\nesac', ['vitest run']],
  ['npm test', []],
])('`%s` starts %j in other folders', ([command, started]) => {
  expect(scriptsStartedBy(command, folderWith(TWO_ENDS))).toEqual([command, ...started]);
});

test("the scripts of a workspace's members are followed", () => {
  const cwd = folderWith({ ...TWO_ENDS, 'package.json': JSON.stringify({ workspaces: ['web'] }) });
  expect(scriptsStartedBy('npm test --workspaces', cwd).slice(1)).toEqual(['vitest run']);
});

function runGuarded(command, files) {
  const cwd = folderWith(files);
  if (files['bin/ci']) chmodSync(join(cwd, 'bin/ci'), 0o755);
  const { script, env } = guardGate(command, cwd, folderWith({}));
  const run = (text, added) =>
    spawnSync('sh', ['-c', text], { cwd, env: { ...process.env, ...added }, encoding: 'utf8' });
  return { plain: run(command), guarded: run(script, env) };
}

const has = (program) => spawnSync(program, ['--version']).status === 0;
const LINT = 'sh -c "echo linted; exit $CODE" | tail -5';
const OWN = `#!/usr/bin/env bash\nset -e\nmain() { echo "$0" "$@"; LINT; }\n[[ "\${BASH_SOURCE[0]}" == "$0" ]] && main "$@"\n`;

test.for([
  ['sh', 'sh ci.sh', { 'ci.sh': 'LINT\n' }],
  ['sh', 'cd web && env A=1 sh -e ../ci.sh', { 'web/a': '', 'ci.sh': 'sh in.sh\necho on\n', 'web/in.sh': 'LINT\n' }],
  ['bash', 'bin/ci "a b" | cat', { 'bin/ci': OWN }],
  [
    'npm',
    'cd web && npm -s run lint',
    { 'web/package.json': JSON.stringify({ scripts: { lint: 'sh ci.sh' } }), 'web/ci.sh': 'LINT' },
  ],
  [
    'make',
    'make -s -C api',
    { 'api/Makefile': 'A = a\nall:\n\t@echo $(A) $@; \\\n\t  $(MAKE) lint\nlint:\n\t@x=$(A); echo $$x; LINT\n' },
  ],
])('a pipe hides no failure in a file that %s runs for `%s`', ([program, command, files], { skip }) => {
  if (program !== 'sh' && !has(program)) skip();
  for (const code of [0, 3]) {
    const lint = LINT.replace('$CODE', code);
    const filled = Object.entries(files).map(([path, text]) => [path, text.replace('LINT', lint)]);
    const { plain, guarded } = runGuarded(command, Object.fromEntries(filled));
    expect([plain.status, guarded.status === 0], guarded.stderr).toEqual([0, code === 0]);
    expect(guarded.stdout).toEqual(code === 0 ? plain.stdout : expect.stringContaining('linted'));
  }
});

test.for([
  ['sh ci.sh', { 'ci.sh': 'set -e\ngrep nothing ci.sh.none | wc -l\n' }],
  ['./ci.sh', { 'ci.sh': 'true | cat\n' }],
  ['echo "exit 4" > ci.sh; sh ci.sh', { 'ci.sh': 'true | cat\n' }],
])('`%s` with %j ends as it would unguarded', ([command, files]) => {
  const { plain, guarded } = runGuarded(command, files);
  expect([guarded.status, guarded.stdout]).toEqual([plain.status, plain.stdout]);
});

test("a pipe into a display in a package script has its command's status", () => {
  const cwd = folderWith(TWO_ENDS);
  const { npm_config_script_shell: shell } = guardGate('cd web && npm run lint', cwd, cwd).env;
  expect(spawnSync(shell, ['-c', 'false | tail -5']).status).toBe(1);
  expect(spawnSync(shell, ['-c', 'echo other'], { encoding: 'utf8' }).stdout).toBe('other\n');
});
